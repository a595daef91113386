"""What is built on discovery: hierarchies, clustering, grammars and supervised learning."""
