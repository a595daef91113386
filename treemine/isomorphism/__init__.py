"""Finding a given pattern: subtree isomorphism under each of the rules."""
