"""The local web app. Needs the extra `studio`."""
