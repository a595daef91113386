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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 9 10 shape
e 7 9 on
e 9 1 on
u 9 11 beside
e 12 13 shape
e 12 1 on
e 14 15 shape
e 14 12 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on
e 9 10 shape
e 9 7 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on
e 9 10 shape
e 9 7 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 9 10 shape
e 7 9 on
e 9 1 on
u 9 11 beside
e 12 13 shape
e 12 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 square
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on

XP
v 1 ground
v 2 block
v 3 circle
e 2 3 shape
e 2 1 on

XP
v 1 ground
v 2 block
v 3 triangle
v 4 block
v 5 square
v 6 tree
v 7 block
v 8 circle
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 9 10 shape
e 7 9 on
e 9 1 on
u 9 11 beside
e 12 13 shape
e 12 1 on
e 14 15 shape
e 14 12 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on
e 9 10 shape
e 9 7 on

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
e 2 3 shape
e 4 5 shape
e 2 4 on
e 4 1 on
u 4 6 beside
e 7 8 shape
e 7 1 on
e 9 10 shape
e 9 7 on
