/* For -Nsetvalue=heap, the assembler reads this ahead of the compiler's output. */
.set malloc, fujizuka_zeroed_malloc
.set _Znwm, fujizuka_zeroed_new
.set _Znam, fujizuka_zeroed_new
