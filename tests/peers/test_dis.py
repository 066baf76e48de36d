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
AIRLINER = (5, 6, 2)
TRACKING = 4
# A memory shows in the recording whether a lock was felt, and a neutral seen.
BRAIN = """role fighter
use "fighter"
memory felt = 0 next if(spike.known, 1, felt)
memory spared = 0 next max(spared, count(it for it in neutrals))
"""
MISSION = """world = "air"
duration_s = 400
red = { count = 2, brain = "watchful.spar" }
groups.liner = { side = "neutral", route_nm = [[0, 60], [0, 160]] }
"""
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

    def state(self, time, entity=BLUE, force=1):
        pdu = dis7.EntityStatePdu(entityID=dis7.EntityID(*entity), forceId=force, entityAppearance=0, capabilities=0)
        pdu.entityType.entityKind, pdu.entityType.domain = 1, 2
        pdu.entityLocation = dis7.Vector3Double(*self.place(time))
        pdu.entityLinearVelocity = dis7.Vector3Float(*self.velocity)
        pdu.deadReckoningParameters.deadReckoningAlgorithm = 2
        return packed(pdu, 1)

    def lock(self, target):
        tracked = [dis7.TrackJamData(target.entityID)]
        beam = dis7.EmissionSystemBeamRecord(15, 1, beamFunction=TRACKING, trackJamRecords=tracked)
        beam.jammingModeSequence = 0
        radar = dis7.EmissionSystemRecord(20, dis7.EmitterSystem(emitterIDNumber=1), beamRecords=[beam])
        return packed(dis7.ElectromagneticEmissionsPdu(dis7.EntityID(*BLUE), systems=[radar]), 23)

    def shot(self, target):
        fire, detonation = dis7.FirePdu(), dis7.DetonationPdu(detonationResult=1)
        for pdu in (fire, detonation):
            pdu.firingEntityID, pdu.targetEntityID = dis7.EntityID(*BLUE), target.entityID
            pdu.eventID = dis7.EventIdentifier(dis7.SimulationAddress(*BLUE[:2]), 1)
        detonation.location = target.entityLocation
        return [packed(fire, 2), packed(detonation, 3)]


def fight(version):
    """Every datagram that Red sent, what it printed, Blue, and the lines of its recording."""
    with socket.socket(type=socket.SOCK_DGRAM) as peer, tempfile.TemporaryDirectory() as folder:
        Path(folder, "watchful.spar").write_text(BRAIN)
        Path(folder, "m.toml").write_text(MISSION)
        peer.bind(("127.0.0.1", 0))
        peer.settimeout(30)
        words = f"link m.toml --json --speed 20 --listen 127.0.0.1:0 --send 127.0.0.1:{peer.getsockname()[1]}".split()
        words += ["--set", f"dis.version={version}", "--record", "red.jsonl"]
        link = subprocess.Popen(
            [SPARRER, *words], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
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
                    # It flies 20 s ahead of Blue, so it is the nearer of the two.
                    peer.sendto(blue.state(seconds(pdu) + 20, AIRLINER, 3), address)
                    if leader:
                        peer.sendto(blue.lock(leader), address)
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
                        return sent, json.loads(printed), log, blue, Path(folder, "red.jsonl").read_text().splitlines()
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
        for sent, ended, log, blue, _ in self.fights.values():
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

    def test_locks_and_neutrals_are_understood_both_ways(self):
        for sent, *_, recording in self.fights.values():
            pdus = [createPdu(datagram) for datagram in sent]
            beams = [beam for pdu in pdus if pdu.pduType == 23 for radar in pdu.systems for beam in radar.beamRecords]
            locked = {(beam.beamFunction, id_of(target.entityID)) for beam in beams for target in beam.trackJamRecords}
            self.assertEqual(locked, {(TRACKING, BLUE)})
            self.assertEqual({id_of(pdu.targetEntityID) for pdu in pdus if pdu.pduType == 2}, {BLUE})
            self.assertEqual({pdu.forceId for pdu in pdus if pdu.pduType == 1}, {2, 3})
            memories = dict(json.loads(recording[len(recording) * 3 // 4])["seats"][0]["trace"]["memories"])
            self.assertEqual((memories["felt"], memories["spared"] >= 1), (1, True))

    def test_tshark_decodes_all_that_we_send_and_we_read_its_capture(self):
        for version, (sent, *_) in self.fights.items():
            with tempfile.TemporaryDirectory() as folder:
                old, new = Path(folder, "a.pcap"), Path(folder, "a.pcapng")
                old.write_bytes(pcap(sent))
                fields = ["dis.proto_ver", "dis.pdu_type", "dis.pdu_length", "_ws.malformed", "_ws.expert"]
                table = printed_by("tshark", "-n", "-r", old, "-T", "fields", *[f"-e{field}" for field in fields])
                expected = [[str(version), str(data[2]), str(len(data)), "", ""] for data in sent]
                self.assertEqual([line.split("\t") for line in table.splitlines()], expected)
                self.assertEqual({data[2] for data in sent}, {1, 2, 3, 23})
                fields = ["-edis.force_id", "-edis.electromagnetic.emission.beam.function", "-edis.track_jam.num_targ"]
                told = set(printed_by("tshark", "-n", "-r", old, "-T", "fields", *fields).splitlines())
                self.assertLessEqual({"2\t\t", "3\t\t", "\t1\t0", "\t1,4\t0,1"}, told)

                printed_by("tshark", "-n", "-r", old, "-w", new)
                for summary in json.loads(printed_by(SPARRER, "inspect", old, new, "--json"))["files"]:
                    self.assertEqual((summary["frames"], summary["duration_s"]), (len(sent), len(sent) - 1))
                    self.assertEqual([each["name"] for each in summary["list"][:2]], ["red.1", "red.2"])
                shots = json.loads(printed_by(SPARRER, "debrief", new, "--json"))["shots"]
                self.assertEqual(len(shots), sum(data[2] == 2 for data in sent))
