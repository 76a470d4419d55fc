"""How the engine's inner loops are compiled."""

from numba import njit

# Never parallel=True, which can abort after a fork. NumPy's error model leaves out the test for
# zero before each division, which would keep loops from being vectorised.
kernel = njit(cache=True, nogil=True, error_model="numpy")

# May also reorder sums, and assumes that every value is finite.
simd_kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
