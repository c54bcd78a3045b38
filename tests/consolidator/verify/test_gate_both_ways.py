"""Each source comes with facts that it vouches for, and with near misses."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consolidator.text.tokens.scan import hard_tokens
from consolidator.text.words import sentences_of
from consolidator.verify.cases import Case
from consolidator.verify.checks.ladder import GATE, climb

# A source, a sentence with a gap, what may fill the gap, and what may not.
EXACT = [
    ("Der Cache hat 2,5 GB.", "Der Cache hat {}.", ["2,5 GB", "2.5 GB"], ["5 GB", "2 GB", "25 GB", "2,5 MB"]),
    ("cache: 2,5 GB", "The cache is {}.", ["2.5 GB"], ["5 GB"]),
    ("Der Faktor ist 0,75.", "Der Faktor ist {}.", ["0,75", "0.75"], ["75"]),
    ("Die Miete ist 2.400,50 €.", "Die Miete ist {}.", ["2400,50 Euro", "€2,400.50"], ["50 €", "2,4 €"]),
    ("Wir haben 3.400 Kunden.", "Wir haben {} Kunden.", ["3400", "3.400", "3 400"], ["400", "3,4"]),
    ("Kunden: 3.400", "Wir haben {} Kunden.", ["3.400"], ["400"]),
    ("Das Budget ist 1.250.000 Euro.", "Das Budget ist {} Euro.", ["1,25 Millionen", "1,25 Mio."], ["250.000"]),
    ("Le loyer est de 2 400 euros.", "Le loyer est de {}.", ["2400 €", "2\u202f400 euros"], ["400 euros", "2 euros"]),
    ("rows: 12\u202f500", "There are {} rows.", ["12,500"], ["500", "12"]),
    ("Rent: CHF 2'400", "The rent is {}.", ["CHF 2400", "2’400 Franken"], ["CHF 2", "400"]),
    ("Die Frist ist 14 Tage.", "Die Frist ist {}.", ["14 Tage", "vierzehn Tage"], ["14 Wochen", "zwölf Tage"]),
    ("Timeout: 45 Sekunden", "Das Timeout ist {}.", ["45 s", "45 Sek."], ["45 Minuten"]),
    ("Le quota est de 8 Go.", "Le quota est de {}.", ["8 Go", "8 GB"], ["8 Mo", "8 To"]),
    ("On garde les logs vingt et un jours.", "Les logs sont gardés {}.", ["21 jours"], ["21 mois", "vingt jours"]),
    ("Der Tarif kostet 9 € pro Monat.", "Der Tarif kostet {}.", ["9 Euro monatlich", "9 €"], ["9 € pro Jahr"]),
    ("Der Cluster hat drei Knoten.", "Der Cluster hat {} Knoten.", ["3", "drei"], ["fünf"]),
    ("Die Pacht ist 1.740,– Euro.", "Die Pacht ist {}.", ["1740 €", "1.740,- €"], ["740 €", "1.740,- $"]),
    ("Le devis est de 2,5 M€.", "Le devis est de {}.", ["2 500 000 €", "2500 k€"], ["2,5 k€", "2,5 €"]),
    ("Der Etat ist 40 T€.", "Der Etat ist {}.", ["40.000 Euro", "40 TEUR"], ["40 €"]),
    ("Le menu coûte 12€50.", "Le menu coûte {}.", ["12,50 €", "12€50"], ["50 €", "12 €", "12€90"]),
    ("Es gibt dreihundertzwölf Plätze.", "Es gibt {} Plätze.", ["312"], ["300", "vierhundertzwölf"]),
    ("Es sind 2400 Teile.", "Es sind {} Teile.", ["zweitausendvierhundert"], ["zweitausend", "vierhundert"]),
    ("Il y a trois cent vingt places.", "Il y a {} places.", ["320"], ["300", "deux cent vingt"]),
    ("Die SMS kostet zehn Cent.", "Die SMS kostet {}.", ["10 Cent"], ["1000"]),
    ("There is a six cent fee.", "The fee is {}.", ["6 cents"], ["600"]),
    ("Der Export läuft viermal.", "Der Export läuft {}.", ["4-mal", "viermal"], ["dreimal"]),
    ("Die Pause ist eine halbe Stunde.", "Die Pause ist {}.", ["30 Minuten"], ["60 Minuten"]),
    ("租期是两个半月。", "租期是{}。", ["2.5个月", "两个半月"], ["两个月", "三个半月"]),
    ("等待一个半小时。", "等待{}。", ["1.5小时"], ["30分钟", "1小时"]),
    ("The uplink gives 40 Mb/s.", "The uplink gives {}.", ["40 Mbps", "40 Mbit/s"], ["40 MB/s", "40 Gbps"]),
    ("The disk writes 40 MB/s.", "The disk writes {}.", ["40 MB per second", "40MB/s"], ["40 Mbps", "40 GB/s"]),
    ("Le club coûte 9,90 € par mois.", "Le club coûte {}.", ["9€90 par mois"], ["9€90 par an"]),
    ("Devis (k€): 10 à 15", "Le devis part de {}.", ["10 k€", "10 000 €"], ["10 M€", "12 k€"]),
    ("Throughput (MB/s): 120", "Throughput is {}.", ["120 MB/s"], ["120 GB/s"]),
    ("The cart does 12 kph.", "The cart does {}.", ["12 km/h"], ["12 mph"]),
    ("试用期30天半价，每个半小时同步。", "试用期是{}。", ["30天", "30分钟"], ["31天"]),
    ("Der Job hat drei Versuche.", "Der Job versucht es {}.", ["dreimal"], ["viermal"]),
    ("Die Mail ging doppelt raus.", "Die Mail ging {} raus.", ["zweimal"], ["dreimal"]),
    ("Der Host ist 10.200.100.150.", "Der Host ist {}.", ["10.200.100.150"], ["10.200.100.15"]),
    ("Die Ports sind 8080, 9090.", "Ein Port ist {}.", ["8080", "9090"], ["80"]),
    ("Wir öffnen die Ports 80,443.", "Ein Port ist {}.", ["80", "443"], ["44"]),
    ("缓存保留45秒。", "缓存保留{}。", ["45秒", "四十五秒", "45 秒钟"], ["45分钟", "十五秒"]),
    ("日志保留六十天。", "日志保留{}。", ["60天", "六十天"], ["十天", "六十个月", "九十天"]),
    ("预算是8万元。", "预算是{}。", ["80000元", "八万元", "80,000元"], ["8元", "8万美元", "8亿元"]),
    ("预算是一万五千元。", "预算是{}。", ["1.5万元", "1万5千元", "一万五"], ["五千元"]),
    ("集群有两台服务器。", "集群统一有{}服务器，十分稳定。", ["2台", "两台"], ["三台"]),
    ("重试需要3到5天。", "重试需要{}。", ["3天", "3-5天"], ["3小时"]),
    ("错误率是百分之三。", "错误率是{}。", ["3%"], ["百分之五"]),
    ("套餐每月30元。", "套餐{}。", ["每月30元", "是30元"], ["每年30元"]),
    ("会议在下午3点半。", "会议在{}。", ["15:30", "下午三点半"], ["上午3点半"]),
    ("合同于2028年5月4日到期。", "合同于{}到期。", ["2028-05-04", "五月四日", "2028年5月"], ["2028年4月5日"]),
    ("Die Frist ist der 4. Mai 2028.", "Die Frist ist {}.", ["04.05.2028", "im Mai 2028"], ["der 4. Juni 2028"]),
    ("Frist: 4. Mai 2028", "It is due on {}.", ["May 4, 2028"], ["May 5, 2028"]),
    ("Le bail finit le 1er août 2028.", "Le bail finit le {}.", ["2028-08-01", "1 août"], ["1er avril 2028"]),
    ("La réunion est à 9h30.", "La réunion est à {}.", ["9:30", "9 h 30"], ["9h15"]),
    ("opened ports 80,443", "Port {} is open.", ["80", "443"], ["44"]),
    ("opened ports 80,443", "Ports {} are open.", ["80,443", "80 and 443"], ["80,444"]),
    ("restarted workers 1,2,4", "Worker {} was restarted.", ["2", "4"], ["3"]),
    ("in 2023 450 users left", "In 2023, {} users left.", ["450"], ["23"]),
    ("on shard 3 450 users left", "{} users left shard 3.", ["450"], ["45"]),
    ("The rack has 2 100 Mbps links", "The links run at {}.", ["100 Mbps"], ["10 Mbps"]),
    ("Forfait : 1 500 utilisateurs", "Le forfait couvre {} utilisateurs.", ["1500"], ["500"]),
    ("Die Frist ist eine Woche.", "Die Frist ist {}.", ["1 Woche"], ["1 Monat"]),
    ("Le cours est à 14h.", "Le cours est à {}.", ["14:00", "14 heures"], ["15h"]),
    ("It is on PostgreSQL 15.4 and Bootstrap 5.3", "It is on {}.", ["Postgres 15", "Bootstrap 5"], ["Postgres 5"]),
    ("We added 3 Go services", "There are {} new services.", ["3"], ["3 GB"]),
    ("Logs are in /opt/shop/log/a.txt", "Logs are under {}.", ["/opt/shop", "/opt/"], ["/opt/sh", "/shop", "/opt/log"]),
    ("Logs are in /opt/shop/../log/a.txt", "Logs are under {}.", ["/opt/shop/../log"], ["/opt/shop"]),
    ("Edited .dockerignore", "The {} was edited.", ["dockerignore", "`dockerignore`"], [".gitignore"]),
    ("Edited .github/ci.yml and .env.test", "{} was edited.", ["github/ci.yml", "env.test"], ["env.prod"]),
    ("The diff is +410/-52", "The diff has {} lines.", ["410", "52"], ["41"]),
    ("The diff is (+1,410 -52)", "The diff has {} lines.", ["1410", "52"], ["410"]),
    ("The offset is -52", "The offset is {}.", ["-52"], ["52"]),
    ("CI uses Ruby 3.14", "CI uses {}.", ["Ruby 3", "Ruby version 3", "Ruby v3"], ["Ruby 3.1", "3 runners"]),
    ("CI uses node:20.11.1-slim", "CI uses {}.", ["Node 20", "Node 20.11"], ["Node 20.1", "Node 11"]),
    ("Redis 3.14 GB", "{} is in use.", ["3.14 GB"], ["Redis 3 GB", "Redis 3"]),
    ("saw load 3.14", "We saw {}.", ["load 3.14"], ["load 3"]),
    (
        "Admins need 2FA",
        "Admins need {}.",
        ["two-factor login", "two factor auth"],
        ["three-factor login", "two files"],
    ),
    ("Admins need two-factor authentication", "Admins need {}.", ["2FA"], ["3FA"]),
    ("Doors open at eight o'clock", "Doors open at {}.", ["8:00", "8 am", "8"], ["8:30", "9:00"]),
    ("Doors open at 08:00", "Doors open at {}.", ["8 o'clock"], ["7 o'clock"]),
    ("Start it with TRACE=off", "It starts with {}.", ["TRACE=off", "TRACE=Off", 'TRACE="off"'], ["TRACE=on"]),
    ("Turned TRACE off", "It has {}.", ["TRACE=false"], ["TRACE=true"]),
    ("Run it with --glaze=matte", "It runs with {}.", ["--glaze=matte", "--glaze matte"], ["--glaze=gloss"]),
    ("APP_ENV is set to staging", "It has {}.", ["APP_ENV=staging"], ["APP_ENV=production"]),
    ("The hook is tried twice", "The hook is tried {}.", ["2 times", "two times"], ["3 times"]),
    ("Mails laufen jetzt über Brevo.", "Die Zustellung der Mails läuft über {}.", ["Brevo"], ["AWS"]),
    ("Le site tourne chez Scaleway.", "Notre site est hébergé chez {}.", ["Scaleway"], ["Hetzner"]),
]
DOUBTFUL = [
    ("The pool has four workers.", "The pool has {}.", ["workers"], ["one worker", "zero workers", "one process"]),
    ("The pool has a single worker on port 81.", "The pool has {}.", ["one worker"], ["zero workers"]),
    ("Of four disks, a spare disk failed.", "{} failed.", ["One disk", "One of the disks"], []),
    ("Ran 12 checks with no errors.", "There were {}.", ["zero errors"], ["one error"]),
    ("Retries are set to 4.", "Retries are set to {}.", ["four"], ["zero", "one"]),
    ("Tried 3 hosts and kept the fastest.", "The {} was kept.", ["fastest one", "one host that is fastest"], []),
    ("The sync runs every night.", "The sync runs {}.", ["nightly", "daily"], ["weekly", "once an hour"]),
    ("The sync runs once an hour.", "The sync runs {}.", ["hourly", "every hour"], ["daily", "every month"]),
    ("The sync runs every 7 days.", "The sync runs {}.", ["weekly"], ["daily", "every other week"]),
    ("Le script tourne chaque jour.", "Le script tourne {}.", ["tous les jours"], ["chaque semaine"]),
    ("The hook is tried 3 times.", "The hook is tried {}.", ["thrice", "once it is due"], ["twice", "once"]),
    ("It is fed twice a day.", "It is fed {}.", ["2 times a day", "twice daily"], ["once a day", "2 times a week"]),
    ("Disk 3 failed.", "{} failed.", ["One disk"], []),
    ("We take daily backups.", "We take {} backups.", ["nightly"], ["monthly"]),
    ("Die Sicherung läuft täglich.", "Die Sicherung läuft {}.", ["täglich"], ["wöchentlich"]),
    ("Der Export läuft montags.", "Der Export läuft {}.", ["jeden Montag", "regelmäßig"], ["freitags"]),
    ("On livre le jeudi.", "On livre {}.", ["tous les jeudis"], ["le mardi"]),
    ("例会在每周二。", "例会在{}。", ["星期二", "每周一次"], ["每周四", "周日"]),
    ("Der Pool hat vier Worker.", "Der Pool hat {}.", ["eine Größe"], ["einen Worker", "keine Worker"]),
    ("Von vier Platten ist eine Platte defekt.", "{} ist defekt.", ["Eine Platte"], []),
    ("Le délai est de trois mois.", "Le délai est de {}.", ["3 mois"], ["un mois"]),
    ("Le pool a quatre serveurs.", "Le pool a {}.", ["des serveurs"], ["un seul serveur", "zéro serveur"]),
    ("集群有四个节点。", "集群有{}。", ["一个名字"], ["一个节点"]),
    ("Es gibt 4 Worker, jeder braucht 2 GB.", "Es braucht {} 2 GB.", ["ein Worker"], []),
    ("Die API liefert 404 Fehler.", "Die API liefert {}.", ["einen Fehler"], []),
    ("有3个问题，周五发布。", "{}。", ["第一个问题在周五", "每周一个版本"], []),
    ("Deploy am Freitagabend, Review am Montag.", "Der Deploy ist am {}.", ["Freitag"], ["Dienstag"]),
    ("The query returned 12 values that were null.", "The query returned {}.", ["null values"], []),
    ("Most of the patients are minors.", "{} make up most of the patients.", ["Children", "Women"], []),
    ("Priya is the release manager.", "{} is the release manager.", ["Priya"], ["Bill", "Will", "Grace", "Emily"]),
    ("The release manager is Priya.", "{} is the release manager.", ["Priya"], ["Mark", "Frank"]),
    ("Put a broker in front", "{} sits in front.", ["A broker"], ["Kafka", "A redis broker"]),
    ("The agent is written in C++.", "The agent is written in {}.", ["C++"], ["C", "C#", "R"]),
    ("Mails laufen jetzt über Brevo.", "Der Versand läuft über {}.", ["Brevo", "den Anbieter Brevo"], ["Mailjet"]),
    ("Jonas betreut die Server.", "{} betreut die Maschinen.", ["Jonas", "Er"], ["Lukas"]),
]


def verdict(source, claim):
    case = Case(source=source, claim=claim, supported=True, date=date(2025, 6, 11))
    return climb(claim, case.passages(), GATE).verdict


def filled(table, otherwise):
    return [
        (source, sentence.format(filling), expected)
        for source, sentence, true, false in table
        for fillings, expected in ((true, "keep"), (false, otherwise))
        for filling in fillings
    ]


@pytest.mark.parametrize(("source", "claim", "expected"), filled(EXACT, "drop") + filled(DOUBTFUL, "review"))
def test_only_exact_evidence_drops(source, claim, expected):
    assert verdict(source, claim) == expected


PIECES = "1|20|300|0|,|.| |'|-|/|€|\u202f| der | Tage| Go| mars | pro |drei|万|十|三|点|月|年|每|个|元|第|百分之|h| Uhr"


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join))
def test_any_notation_gives_tokens_that_do_not_overlap(text):
    ends = [0, *(end for each in hard_tokens(text) for end in (each.start, each.end)), len(text)]
    assert ends == sorted(ends)


@pytest.mark.parametrize("piece", ["1 ", "100 ", "1,", "1.", "3. ", "z. ", "三", "1万", "drei-", "a1.2 ", "one ", "/a"])
def test_a_long_line_is_read_to_its_end(piece):
    text = f"Das ist {piece * 10_000} und kiln_id"
    assert hard_tokens(text)[-1].text == "kiln_id"
    assert sentences_of(text)[-1].endswith("kiln_id")
