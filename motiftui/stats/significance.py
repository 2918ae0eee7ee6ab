"""The one threshold for every verdict on a p-value or E-value."""

import math

LOG10_SIGNIFICANT = math.log10(0.05)
