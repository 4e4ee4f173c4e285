# Prices, and the terms on which a cluster is owned. Each platform's file has its own cost.gpu and cost.rent.

cost.gpu:
  label: price of an installed GPU
  help: Price of one GPU with its share of the server or rack, installed. Network, shared storage and buildings are extra.
  unit: USD
  default: {value: "40,000 USD", range: [25000 USD, 70000 USD], origin: assumed, why: "listings of 2024 to 2026; use your quote"}

cost.rent:
  label: rent of a GPU on demand
  help: Price of one GPU on demand, with its network, building and power. Contracts cost less; put the price of one in cost.quotes.
  unit: USD/s
  show: USD/h
  default: {value: 3 USD/h, range: [2 USD/h, 7 USD/h], origin: assumed, why: "an H100 in 2026, from the cheapest cloud to the dearest"}

cost.contract_share:
  label: price of a three-year contract
  help: Hourly price of a commitment for three years, as a share of cost.rent. Shorter terms lie between the two.
  unit: fraction
  above: 0%
  default: {value: 44%, range: [30%, 65%], origin: assumed, source: IX, why: "an H100 in April 2026 was 1.30 USD an hour for three years, and a median of 2.95 on demand"}

cost.rent_term:
  label: term of rent
  help: Time for which a renter commits to pay, in use or not. 0 s is on demand, and auto the cheapest term that covers the need.
  unit: s
  max: 3 years
  words: [auto]
  default: {value: auto, origin: assumed, why: a renter takes the cheapest term}

cost.quotes:
  label: quotes by platform
  help: >-
    Your prices for several platforms, such as [h100 = 31000 USD, h100 = 2.5 USD/h, h100 = 1.9 USD/h for 1 year].
    On its platform, a price takes the place of cost.gpu. Quoted rents take the place of all of ours, and one with no term is on demand.
  unit: text
  many: true
  example: h100 = 31000 USD
  default: {value: [], origin: assumed, why: no quotes}

cost.switch_port:
  label: price of a switch port
  help: Price of a switch without its optics, for each 400 Gb/s of its capacity.
  unit: USD
  default: {value: 670 USD, range: [250 USD, 1000 USD], origin: assumed, why: "quotes to 2026 of 36,000 to 50,000 USD for 64 ports; large buyers pay less"}

cost.optic:
  label: price of an optic
  help: Price of one optical link end with its share of the fibre, for each 400 Gb/s.
  unit: USD
  default: {value: 640 USD, range: [200 USD, 1000 USD], origin: assumed, why: "quotes to 2026 of 2,560 USD for a GPU's four link ends; large buyers pay less"}

cost.storage_node:
  label: price of a storage server
  help: Price of one disk or flash node without its drives.
  unit: USD
  default: {value: "5,000 USD", range: [2500 USD, 20000 USD], origin: assumed, why: "a guess for 2026, from a one-socket server to a dense chassis with its head node"}

cost.disk:
  label: price of disk
  help: Price of raw disk capacity. Its servers are cost.storage_node.
  unit: USD/B
  show: USD/TB
  default: {value: 22 USD/TB, range: [16 USD/TB, 40 USD/TB], origin: assumed, why: "drives were 16 to 22 USD/TB in 2025 and 2026, and are not filled to the brim"}

cost.flash:
  label: price of flash
  help: Price of shared flash capacity. Its servers are cost.storage_node, and the hosts' own flash is in cost.gpu.
  unit: USD/B
  show: USD/TB
  default: {value: 300 USD/TB, range: [100 USD/TB, 500 USD/TB], origin: assumed, why: drives rose from 102 USD/TB in 2025 to 365 in 2026}

cost.checkpoints_kept:
  label: number of checkpoints kept
  help: Checkpoints of each job for which room on shared flash is bought.
  unit: count
  min: 1
  default: {value: 100, range: [10, 500], origin: assumed, why: about one for each day of a long run}

cost.building:
  label: price of buildings per watt
  help: Price of halls, feeds and cooling, for each watt of peak draw at the meter.
  unit: USD/W
  default: {value: 10 USD/W, range: [5 USD/W, 15 USD/W], origin: assumed, why: "in 2026, from a light shell to a hall with full backup; use your quote"}

cost.colocated:
  label: colocation
  help: Whether space, feeds and cooling are leased at cost.colocation, in place of a building of your own.
  unit: flag
  default: {value: false, origin: assumed, why: a large site builds its own}

cost.colocation:
  label: price of colocation
  help: Fee for the peak IT power, when cost.colocated is true. Electricity is extra.
  unit: USD/J
  show: USD/kW/month
  default: {value: 184 USD/kW/month, range: [100 USD/kW/month, 300 USD/kW/month], origin: assumed, why: CBRE's figure for 2024; it varies by market and size}

cost.electricity:
  label: price of electricity
  help: Mean price at the meter, demand charges included.
  unit: USD/J
  show: USD/kWh
  default: {value: 0.08 USD/kWh, range: [0.04 USD/kWh, 0.15 USD/kWh], origin: assumed, why: "industrial tariffs of 2026 vary by region; use your contract"}

cost.staff:
  label: cost of staff per GPU
  help: Pay of those who run the cluster and its site, for each installed GPU.
  unit: USD/s
  show: USD/year
  default: {value: 200 USD/year, range: [50 USD/year, 2000 USD/year], origin: assumed, why: "one person at 200,000 USD a year in 2026, for every 100 to 4,000 GPUs"}

cost.repairs:
  label: yearly cost of repairs
  help: Parts and support in a year, as a share of the price of servers, network and storage.
  unit: fraction
  default: {value: 2%, range: [0.5%, 8%], origin: assumed, why: from parts under warranty to a full support contract}

cost.capital_rate:
  label: yearly cost of capital
  help: Interest, or the return that the money would have earned, in a year.
  unit: fraction
  default: {value: 10%, range: [6%, 15%], origin: assumed, why: the rates in CoreWeave's filings to 2026}

cost.gpu_life:
  label: life of the hardware
  help: Time over which the price of servers, network and storage is written off.
  unit: s
  above: 0 s
  default: {value: 5 years, range: [3 years, 6 years], origin: assumed, why: the usual span for writing off servers}

cost.resale:
  label: resale value of the hardware
  help: What servers, network and storage sell for at the end of cost.gpu_life, as a share of their price.
  unit: fraction
  default: {value: 10%, range: [0%, 25%], origin: assumed, why: by then they are two or three generations old}

cost.building_life:
  label: life of a building
  help: Time over which the price of buildings is written off.
  unit: s
  above: 0 s
  default: {value: 15 years, range: [10 years, 25 years], origin: assumed, why: plant wears out before the shell does}

cost.use:
  label: share of the time in use
  help: Share of the cluster's life in which jobs hold it, their faults included. Runs also pay for the rest.
  unit: fraction
  above: 0%
  default: {value: 80%, range: [50%, 95%], origin: assumed, why: from one team's runs with gaps between to a queue that is never empty}

cost.use_after:
  label: use after this run
  help: >-
    Share of a bought cluster's time, from the end of this run to the end of its life, that other work would fill.
    `purchase` ranks owning and renting by it. auto is cost.use if you state that, and otherwise 0%: nothing follows.
  unit: fraction
  words: [auto]
  default: {value: auto, origin: assumed, why: only this run is known}

# From the order to the start of the run

job.due_date:
  label: due date
  help: Date by which the run must end, as year-month-day, if job.deadline is never. The wait for the cluster counts against it.
  unit: text
  default: {value: never, origin: assumed, why: no date is set}

cost.order_date:
  label: date of the order
  help: Date on which the order or the lease is signed, as year-month-day, or today.
  unit: text
  default: {value: today, origin: assumed, why: the decision is taken now}

cost.delivery_time:
  label: time to deliver and install
  help: Time from the order until bought hardware is installed and has passed its tests, if a hall is ready for it.
  unit: s
  show: month
  default: {value: 4 months, range: [2 months, 8 months], origin: assumed, why: "a guess for 2026, from servers in stock to a queue for the newest racks"}

cost.building_time:
  label: time to build the halls
  help: Time from the order until halls, feeds and cooling are ready. Delivery goes on meanwhile. With cost.colocated there is none.
  unit: s
  show: month
  default: {value: 14 months, range: [6 months, 24 months], origin: assumed, why: "a guess for 2026, from fitting out a shell that has power to a new hall"}

cost.rent_wait:
  label: wait for rented GPUs
  help: Time from signing a lease until the GPUs are handed over and have passed their tests.
  unit: s
  default: {value: 30 d, range: [7 d, 60 d], origin: assumed, why: "a guess for 2026, for a block of thousands on one network"}
