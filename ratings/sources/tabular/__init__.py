"""Tables as people save them, read into typed frames."""
