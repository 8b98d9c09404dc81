[M2] (hashlife)
#R MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAg
#G 3
$$$$..**.*$....**.*$..***$...***$
4 0 0 0 1
5 0 0 0 2
$$$$***$$*.*$..*$
4 0 0 4 0
5 0 0 5 0
.....*$..*.***$..*...**$..**.***$
4 0 7 0 0
5 0 8 0 0
.*$*$**$
4 10 0 0 0
5 11 0 0 0
6 3 6 9 12
