"""The mobile television of Peng and Vuorimaa, simulated as a device that uses the HTTP API."""
