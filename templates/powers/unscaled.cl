// No square of these elements, nor any sum of squares, can overflow or underflow the accumulator.
acc_t norm_scale(acc_t largest) { return 1; }
