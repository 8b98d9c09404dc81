[M2] (hashlife)
#R R2,C0,M1,S3..6,B0..3,NM
#G 5
#N rule-hrot-b0
#C hashlife checkpoint 9aaa8871dbefb228cf55d8cf 2f8258244052904798fea639
