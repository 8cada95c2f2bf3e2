"""NBA player ratings that say how sure they are."""
