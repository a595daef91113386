"""Serial discovery: propose, match and measure substructures in one part of a graph."""
