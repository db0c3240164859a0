<!-- A German table behind a POST form: XPath, and a page number in the form. -->
<shop name="Kaufhaus Kranich" currency="EUR" language="de" market="de">
  <form action="http://kranich.example/search" method="post">
    <input name="q" value="{query}"/>
    <input name="page" value="{page}"/>
  </form>
  <paging pages="2"/>
  <hits xpath="//table[@id='treffer']//tr[td]">
    <title xpath="td[1]"/>
    <url xpath="td[1]/a/@href"/>
    <image xpath="td[1]/img/@src"/>
    <brand xpath="td[2]"/>
    <gtin xpath="@data-ean"/>
    <price xpath="td[3]/b"/>
    <was-price xpath="td[3]/s"/>
    <availability xpath="td[4]"/>
  </hits>
  <empty xpath="//main/p[contains(., 'keine Treffer')]"/>
</shop>
