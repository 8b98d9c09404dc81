[M2] (hashlife)
#R B3/S23:T40+3,30
#G 5
#N rule-torus
#C hashlife checkpoint 3783a05cbbea0fd3dce3bdee aab678300830b601d81bfaff
$$$$....**$....*$.......*$
4 0 0 0 1
5 0 0 0 2
$$$**$***$..*$.**$.**$
4 0 0 4 0
5 0 0 5 0
...**$..**$.*$.***$
4 0 7 0 0
5 0 8 0 0
6 3 6 9 0
