"""Our speed beside the peers, and against our own targets."""
