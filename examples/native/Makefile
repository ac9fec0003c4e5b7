# As it would be written for Fugaku. It builds in the working directory.
VPATH := $(dir $(lastword $(MAKEFILE_LIST)))

%-c: %.c
	mpifccpx -Nclang -Kfast -Wall -Werror -o $@ $<

%-cpp: %.cpp
	mpiFCCpx -Nclang -Kfast -std=c++17 -Wall -Werror -o $@ $<

%-fortran: %.f90
	mpifrtpx -Kfast -Cpp -o $@ $<
