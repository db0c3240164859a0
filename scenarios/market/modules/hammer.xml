<!-- Markup with no structure to speak of: regular expressions, as in the IntelliShopper paper. -->
<shop name="Old Hammer" kind="auction" currency="GBP" market="uk" timezone="UTC">
  <form action="http://hammer.example/search?q={query}"/>
  <hits regex="&lt;P>(&lt;A .*?)&lt;HR>">
    <title css="a"/>
    <url regex='HREF="(.*?)"'/>
    <price regex="Now: &amp;pound;([\d.]+)"/>
    <bids regex="Bids: (\S+)"/>
    <ends-at regex="Closes (.*)"/>
  </hits>
  <empty regex="no items matched"/>
</shop>
