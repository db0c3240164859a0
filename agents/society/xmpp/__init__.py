"""The embedded XMPP server: loopback only, provisioned accounts, no storage of messages."""
