[M2] (hashlife)
#R MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAg
#G 5
#N rule-map
#C hashlife checkpoint bec0257a9453f5f42ad120b8 c3973dfb5a4d55605702be80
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
