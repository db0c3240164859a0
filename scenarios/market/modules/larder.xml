<!-- Ordinary HTML: CSS selectors, and a link to the next page. -->
<shop name="Larder &amp; Lamp" currency="USD" market="us">
  <form action="http://larder.example/search">
    <input name="q" value="{query}"/>
    <input name="max" value="{below}"/>
  </form>
  <paging pages="2" css="a[rel=next]" attribute="href"/>
  <hits css="li.product">
    <title css="h2"/>
    <url css="h2 a" attribute="href"/>
    <image css="img" attribute="src"/>
    <brand css=".brand"/>
    <price css=".price"/>
    <was-price css="del"/>
    <shipping css=".shipping"/>
    <availability css=".stock"/>
  </hits>
  <empty css=".nothing-found"/>
</shop>
