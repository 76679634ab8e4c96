"""Checks a request with the standardwebhooks library, as a receiver would, and prints its type if it is genuine.

Usage: webhook_peer.py SECRET HEADERS_AS_JSON <BODY
"""

import json
import sys

from standardwebhooks import Webhook

if __name__ == "__main__":
    print(Webhook(sys.argv[1]).verify(sys.stdin.buffer.read(), json.loads(sys.argv[2]))["type"])
