"""The Flask app: `app` puts it together from the blueprints in `screens`."""
