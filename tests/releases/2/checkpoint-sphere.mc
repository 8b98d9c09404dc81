[M2] (hashlife)
#R B3/S23:S40
#G 5
#N rule-sphere
#C hashlife checkpoint 8f16924d6c61aa9e88fce265 7c9a30c626babcf4905ac1e4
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
