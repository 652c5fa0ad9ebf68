"""Makes wedding.xlsx, the cookbook's table of 50 made-up guests. Run it in this folder; it needs openpyxl."""

from itertools import cycle, product

import openpyxl

HEADINGS = ["Name", "Greeting", "Gift", "Note", "Street", "Street 2", "District", "Town", "Country"]
AWKWARD_ROWS = [
    [
        "Dr and Mrs Bartholomew Featherstonehaugh", "Barty and Wilhelmina", "silver toast rack", None,
        "The Old Rectory", "14 Church Lane", "Little Snoring", "Fakenham NR21 0HZ", "United Kingdom",
    ],
    [
        "Sra. María José Núñez de la Peña", "María José", "olive oil", None,
        "Calle de Alcalá 142", "Escalera B, 3 izq.", "Barrio de Goya", "28009 Madrid", "Spain",
    ],
    [
        "Grandma Rose", "Grandma", "quilt that you stitched all winter",
        "We have put it on the bed in the new flat, where the cat has already claimed it. Tom says that he has never "
        "slept so well. Do come and stay in June, when the roses that you gave us are out, and bring the album of "
        "your own wedding, since everybody wants to see the hat.",
        "2 Harbour View", None, None, "Whitby YO21 3PU", None,
    ],
    [
        "The Okafor Family", "all of you", "picnic basket", "We use it every Sunday!",
        "1200 Maple Avenue", "Apt. 4B", None, "Evanston, IL 60202-1216", "USA",
    ],
    ["Zoë Lefèvre", "Zoë", "tulip vase", None, "8 rue des Écoles", None, None, "75005 Paris", "France"],
]  # fmt: skip
FIRST_NAMES = ["Anna", "Ben", "Clara", "Dev", "Elif", "Finn", "Grace", "Hugo", "Iris"]
SURNAMES = ["Walker", "Singh", "Novak", "Murphy", "Chen"]
GIFTS = ["teapot", "linen sheets", "cookery book", "garden bench", "wine glasses", "apple tree", "kind cheque"]
STREETS = ["Mill Road", "Orchard Close", "High Street", "Station Terrace"]
TOWNS = ["Leeds LS6 2AB", "Bath BA1 5LR", "Cardiff CF11 9HA", "York YO30 7BZ", "Glasgow G12 8QQ", "Exeter EX4 6JA"]

book = openpyxl.Workbook()
book.properties.creator = "Ownhand"
sheet = book.active
for row in [HEADINGS, *AWKWARD_ROWS]:
    sheet.append(row)
guests = zip(product(SURNAMES, FIRST_NAMES), cycle(GIFTS), cycle(STREETS), cycle(TOWNS))
for house, ((surname, first_name), gift, street, town) in enumerate(guests, 3):
    sheet.append([f"{first_name} {surname}", first_name, gift, None, f"{house} {street}", None, None, town])
book.save("wedding.xlsx")
