"""The HTTP service and its signing page: a thin front end to the store. See docs/http.md."""
