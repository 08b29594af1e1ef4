partner_username = "CANARY-partner-Lm42vRw8"
