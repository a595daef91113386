% Twelve small scenes of stacked blocks. Most hold a house: a triangle on a square, beside a tree.

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 rectangle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 triangle
v 9 block
v 10 square
v 11 tree
v 12 block
v 13 square
v 14 block
v 15 circle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 9 10 shape
d 7 9 on
d 9 1 on
u 9 11 beside
d 12 13 shape
d 12 1 on
d 14 15 shape
d 14 12 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 rectangle
v 9 block
v 10 rectangle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on
d 9 10 shape
d 9 7 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
v 9 block
v 10 square
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on
d 9 10 shape
d 9 7 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 triangle
v 9 block
v 10 square
v 11 tree
v 12 block
v 13 rectangle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 9 10 shape
d 7 9 on
d 9 1 on
u 9 11 beside
d 12 13 shape
d 12 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on

XP
v 1 ground
v 2 block
v 3 circle
d 2 3 shape
d 2 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 circle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 triangle
v 9 block
v 10 square
v 11 tree
v 12 block
v 13 circle
v 14 block
v 15 arch
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 9 10 shape
d 7 9 on
d 9 1 on
u 9 11 beside
d 12 13 shape
d 12 1 on
d 14 15 shape
d 14 12 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
v 9 block
v 10 square
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on
d 9 10 shape
d 9 7 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
v 9 block
v 10 rectangle
d 2 3 shape
d 4 5 shape
d 2 4 on
d 4 1 on
u 4 6 beside
d 7 8 shape
d 7 1 on
d 9 10 shape
d 9 7 on
