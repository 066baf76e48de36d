"""The link against programs that we did not write: opendis plays Blue, and tshark reads all that we send."""

import io
import json
import math
import os
import socket
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from opendis import dis7
from opendis.DataOutputStream import DataOutputStream
from opendis.PduFactory import createPdu

SPARRER = Path(os.environ.get("SPARRER", "target/debug/sparrer")).resolve()
BLUE = (5, 6, 1)
NM = 1852


def triple(vector):
    return (vector.x, vector.y, vector.z)


def id_of(entity):
    return (entity.siteID, entity.applicationID, entity.entityID)


def seconds(pdu):
    return (pdu.timestamp >> 1) * 3600 / 2**31


def packed(pdu, kind):
    """With length 0, as opendis leaves it."""
    pdu.pduType, pdu.exerciseID, pdu.pduStatus = kind, 1, 0
    data = io.BytesIO()
    pdu.serialize(DataOutputStream(data))
    return data.getvalue()


class Blue:
    """Flies at Red's leader from 45 nm ahead of it, by Red's own clock."""

    def __init__(self, leader):
        self.velocity = [-part for part in triple(leader.entityLinearVelocity)]
        ahead = 45 * NM / math.hypot(*self.velocity)
        self.start = [at - part * ahead for at, part in zip(triple(leader.entityLocation), self.velocity, strict=True)]

    def place(self, time):
        return [at + part * time for at, part in zip(self.start, self.velocity, strict=True)]

    def state(self, time):
        pdu = dis7.EntityStatePdu(entityID=dis7.EntityID(*BLUE), forceId=1, entityAppearance=0, capabilities=0)
        pdu.entityType.entityKind, pdu.entityType.domain = 1, 2
        pdu.entityLocation = dis7.Vector3Double(*self.place(time))
        pdu.entityLinearVelocity = dis7.Vector3Float(*self.velocity)
        pdu.deadReckoningParameters.deadReckoningAlgorithm = 2
        return packed(pdu, 1)

    def shot(self, target):
        fire, detonation = dis7.FirePdu(), dis7.DetonationPdu(detonationResult=1)
        for pdu in (fire, detonation):
            pdu.firingEntityID, pdu.targetEntityID = dis7.EntityID(*BLUE), target.entityID
            pdu.eventID = dis7.EventIdentifier(dis7.SimulationAddress(*BLUE[:2]), 1)
        detonation.location = target.entityLocation
        return [packed(fire, 2), packed(detonation, 3)]


def fight(version):
    """Every datagram that Red sent, what it printed, and Blue."""
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.1", 0))
        peer.settimeout(30)
        words = f"link air --json --speed 20 --listen 127.0.0.1:0 --send 127.0.0.1:{peer.getsockname()[1]}".split()
        words += ["--set", f"dis.version={version}", "--set", "duration_s=400", "--set", "red.count=2"]
        link = subprocess.Popen([SPARRER, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        sent, blue, told, leader = [], None, -1, None
        try:
            while True:
                datagram, address = peer.recvfrom(2048)
                sent.append(datagram)
                pdu = createPdu(datagram)
                blue = blue or Blue(pdu)
                if seconds(pdu) > told:
                    told = seconds(pdu) + 1
                    peer.sendto(blue.state(seconds(pdu)), address)
                if pdu.pduType == 1 and pdu.entityID.entityID == 1:
                    leader = pdu
                if pdu.pduType == 3 and leader:
                    for answer in blue.shot(leader):
                        peer.sendto(answer, address)
                if pdu.pduType == 1 and pdu.entityAppearance & 0x18 == 0x18:
                    peer.sendto(packed(dis7.StopFreezePdu(reason=2, frozenBehavior=0), 14), address)
                    printed, log = link.communicate(timeout=30)
                    peer.setblocking(False)
                    try:
                        while True:
                            sent.append(peer.recv(2048))
                    except BlockingIOError:
                        return sent, json.loads(printed), log, blue
        finally:
            link.kill()
            link.wait()


def pcap(datagrams):
    def packet(number, data):
        udp = struct.pack(">4H", 3000, 3000, 8 + len(data), 0) + data
        ip = struct.pack(">BBHIBBH8B", 0x45, 0, 20 + len(udp), 0, 64, 17, 0, *[127, 0, 0, 1] * 2) + udp
        return struct.pack("<4I", number, 0, len(ip), len(ip)) + ip

    header = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101)
    return header + b"".join(packet(number, data) for number, data in enumerate(datagrams))


def printed_by(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


class Peers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.fights = {version: fight(version) for version in (6, 7)}

    def test_blue_is_intercepted_and_fired_on_and_its_shot_destroys_one_of_ours(self):
        for sent, ended, log, blue in self.fights.values():
            pdus = [createPdu(datagram) for datagram in sent]
            fire = next(pdu for pdu in pdus if pdu.pduType == 2)
            self.assertEqual(id_of(fire.targetEntityID), BLUE)
            self.assertLess(math.dist(triple(fire.location), blue.place(seconds(fire))), 22 * NM)
            fastest = max(
                math.hypot(*triple(it.entityLinearVelocity)) for it in pdus[: pdus.index(fire)] if it.pduType == 1
            )
            self.assertGreater(fastest, 540 * NM / 3600, "it speeds up only to intercept")
            ends = [pdu for pdu in pdus if pdu.pduType == 3]
            self.assertIn(fire.eventID.eventNumber, [pdu.eventID.eventNumber for pdu in ends[:2]])
            self.assertEqual((ended["lost"], ended["ended_by"], ended["sent"]), (["77:1:1"], "stopped", len(sent)))
            self.assertEqual(log.count("length field is 0"), 1)

    def test_tshark_decodes_all_that_we_send_and_we_read_its_capture(self):
        for version, (sent, *_) in self.fights.items():
            with tempfile.TemporaryDirectory() as folder:
                old, new = Path(folder, "a.pcap"), Path(folder, "a.pcapng")
                old.write_bytes(pcap(sent))
                fields = ["dis.proto_ver", "dis.pdu_type", "dis.pdu_length", "_ws.malformed", "_ws.expert"]
                table = printed_by("tshark", "-n", "-r", old, "-T", "fields", *[f"-e{field}" for field in fields])
                expected = [[str(version), str(data[2]), str(len(data)), "", ""] for data in sent]
                self.assertEqual([line.split("\t") for line in table.splitlines()], expected)
                self.assertEqual({data[2] for data in sent}, {1, 2, 3})

                printed_by("tshark", "-n", "-r", old, "-w", new)
                for summary in json.loads(printed_by(SPARRER, "inspect", old, new, "--json"))["files"]:
                    self.assertEqual((summary["frames"], summary["duration_s"]), (len(sent), len(sent) - 1))
                    self.assertEqual([each["name"] for each in summary["list"][:2]], ["red.1", "red.2"])
