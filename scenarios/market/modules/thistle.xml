<!-- A JSON API: JSON paths. -->
<shop name="Thrifty Thistle" currency="GBP" market="uk">
  <form action="http://thistle.example/search">
    <input name="q" value="{query}"/>
    <input name="max" value="{below}"/>
  </form>
  <paging pages="2" json="$.next"/>
  <hits json="$.products[*]">
    <title json="$.name"/>
    <url json="$.path"/>
    <image json="$.picture"/>
    <brand json="$.maker"/>
    <gtin json="$.barcode"/>
    <price json="$.price.amount"/>
    <shipping json="$.price.delivery"/>
    <availability json="$.available"/>
  </hits>
  <empty json="$.total" regex="^0$"/>
</shop>
