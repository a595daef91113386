"""What both programs stand on. Nothing here imports from the rest of either package."""
