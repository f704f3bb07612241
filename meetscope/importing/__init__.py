"""From files to meetings: discovery, pairing, versions, watching and fetching."""
