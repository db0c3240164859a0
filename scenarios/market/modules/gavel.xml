<!-- An auction site: bids and time left. -->
<shop name="Gavel Garden" kind="auction" currency="USD" market="us">
  <form action="http://gavel.example/search">
    <input name="q" value="{query}"/>
  </form>
  <hits css="article.lot">
    <title css=".lot-link"/>
    <url css=".lot-link" attribute="href"/>
    <image css="img" attribute="src"/>
    <price css=".lot-bid"/>
    <shipping css=".lot-postage"/>
    <condition css=".lot-condition"/>
    <bids css=".lot-bids"/>
    <ends-at css=".lot-time"/>
  </hits>
  <empty css="#lots[data-count='0']"/>
</shop>
