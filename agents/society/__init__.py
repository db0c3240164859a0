"""The launcher: settings, accounts, supervision and the embedded XMPP server."""
