"""The Flask app: `app` puts it together, and `screens` holds a blueprint for each screen."""
