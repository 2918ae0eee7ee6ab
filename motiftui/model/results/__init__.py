"""Results as scans, reports and tables pass them on."""
