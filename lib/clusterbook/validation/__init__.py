"""The models beside measurements."""
