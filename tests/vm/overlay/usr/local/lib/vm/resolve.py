"""Prints the address of NAME.local, as a phone finds it by multicast DNS. Usage: NAME OWN_ADDRESS"""

import socket
import sys

name, own_address = sys.argv[1:]
labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
query = bytes([0, 1, 0, 0, 0, 1, *[0] * 6]) + labels + bytes([0, 0, 1, 0, 1])
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as phone:
    phone.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(own_address))
    phone.settimeout(3)
    phone.sendto(query, ("224.0.0.251", 5353))
    print(socket.inet_ntoa(phone.recv(512)[-4:]))
