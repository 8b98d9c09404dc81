[M2] (hashlife)
#R Drift
#G 5
#N rule-table
#C hashlife checkpoint 6dd1f20ceb5f2518f0c2d588 dead18aae55e25ee35481504
#@ @RULE Drift
#@ @TABLE
#@ n_states:3
#@ neighborhood:oneDimensional
#@ symmetries:none
#@ var a={0,1,2}
#@ var b={a}
#@ var c={a}
#@ b,a,c,a
#@ @COLORS
#@ 2 255 128 0
1 1 2 0 0
1 0 1 1 2
1 2 1 0 1
1 2 0 2 1
2 1 2 3 4
3 0 0 0 5
4 0 0 0 6
5 0 0 0 7
1 0 0 0 1
1 2 1 0 0
1 1 0 0 0
1 2 0 0 0
1 2 0 2 0
2 9 10 0 11
2 12 0 13 0
3 0 0 14 15
4 0 0 16 0
5 0 0 17 0
1 0 0 1 0
1 0 1 2 1
1 2 0 1 2
2 19 20 21 9
3 0 22 0 0
4 0 23 0 0
5 0 24 0 0
1 0 0 2 0
1 0 2 1 0
1 1 2 2 1
2 26 27 28 1
3 29 0 0 0
4 30 0 0 0
5 31 0 0 0
6 8 18 25 32
