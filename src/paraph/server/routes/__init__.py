"""The routes. Each is one call to the store, behind the router of the scope that it needs."""
