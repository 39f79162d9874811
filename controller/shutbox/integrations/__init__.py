"""The stream of events, and what listens to it: MQTT, WLED and plug-ins."""
