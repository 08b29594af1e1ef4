vendor_username = "CANARY-vendor-Qx71kTz9"
