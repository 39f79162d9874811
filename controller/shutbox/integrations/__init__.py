"""Publishes the stream of events to MQTT, WLED and plug-ins."""
