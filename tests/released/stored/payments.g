% Made-up payments between accounts, one case an example.
% In a positive case, money comes back to a person by way of two companies.

XP
v 1 person
v 2 company
v 3 company
v 4 company
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 4 1 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
v 6 company
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 1 3 pays
d 1 5 pays
d 6 5 pays

XP
v 1 person
v 2 company
v 3 company
v 4 person
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 4 3 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
v 6 person
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 1 5 pays
d 6 3 pays

XP
v 1 person
v 2 company
v 3 company
v 4 person
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 2 4 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
v 6 shop
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 1 3 pays
d 5 3 pays
d 2 6 pays

XP
v 1 person
v 2 company
v 3 company
v 4 company
v 5 shop
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 4 1 pays
d 3 5 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 shop
v 6 shop
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 5 3 pays
d 2 6 pays

XP
v 1 person
v 2 company
v 3 company
v 4 company
v 5 company
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 2 4 pays
d 5 3 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 1 3 pays
d 1 5 pays

XP
v 1 person
v 2 company
v 3 company
v 4 shop
v 5 shop
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 4 3 pays
d 3 5 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 5 4 pays

XP
v 1 person
v 2 company
v 3 company
v 4 company
v 5 shop
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 1 4 pays
d 5 3 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 company
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 1 3 pays
d 5 1 pays

XP
v 1 person
v 2 company
v 3 company
v 4 company
d 1 2 pays
d 2 3 pays
d 3 1 pays
d 4 3 pays

XN
v 1 person
v 2 company
v 3 company
v 4 person
v 5 person
d 1 2 pays
d 2 3 pays
d 3 4 pays
d 5 3 pays
