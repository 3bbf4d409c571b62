# The vocabulary of the tier rules: lower-case base forms, separated by white space.

# Verbs, by what they do. A verb is in one of these lists.
reads: >
  analyse analyze browse calculate compare compute count describe diff discover display echo
  enumerate estimate examine explain explore fetch find get glob grep inspect list locate look
  lookup ls peek ping preview read retrieve screenshot search show summarise summarize view whoami
# These mostly read, and give way to any sign of a change.
mostly_reads: >
  aggregate ask assess audit check classify decode detect determine diagnose download extract filter
  forecast geocode give identify introspect lint measure monitor obtain parse poll predict provide
  query recall recommend research return scan scrape see suggest tail tell trace translate validate
  verify wait
# Personal and reversible.
adjusts: >
  bookmark draft emulate favorite favourite focus hide highlight hover mute navigate resize scroll
  snooze star subscribe unhide unmute unstar unsubscribe unwatch watch zoom
# Add something or give input, and overwrite nothing.
adds: >
  add append assign attach book clone comment create duplicate follow fork generate insert invite
  link log make notify open pin post react record register reply request respond scaffold schedule
  send submit click drag fill press select swipe tap touch type
writes: >
  abort accept ack acknowledge activate adjust allocate allow alter amend annotate apply approve
  archive associate authenticate authorise authorize backup ban bind block boot branch build buy
  cancel capture change charge checkin checkout close commit compile complete compress configure
  confirm connect continue convert copy cordon crawl deactivate decline demote deploy detach disable
  disconnect dismiss dispatch drain edit email enable end enqueue enroll escalate export finalize
  finish flag format forward grant handle import increment index ingest init initialise initialize
  initiate install interact join label launch leave load lock login logout manage mark merge message
  migrate mkdir modify mount move mutate order patch pause pay perform persist pick place play
  promote protect provision publish pull push put reassign rebase reboot rebuild reconnect redeploy
  redo refresh refund reindex reject release reload remember rename renew reopen reorder repair
  replace reprioritize rerun reschedule resend reserve resolve restart restore resume retry revert
  rollback rotate save scale sell set setup share shutdown sign simulate sort split stage start
  stash stop store suspend swap switch sync tag take test toggle transfer transform transition
  trigger turn unarchive unassign unblock undo unfollow unlink unlock unpin unpublish unresolve
  unset unstage update upgrade upload upsert use vote withdraw write
deletes: >
  clean cleanup clear del delete deprovision deregister destroy discard drop erase evict expunge
  flush forget kill overwrite prune purge remove reset revoke rm rmdir teardown terminate trash
  truncate uninstall unregister wipe
# What these do depends on what they are given.
runs: call eval evaluate exec execute invoke run

# Verbs that name a thing as often as an act: `build_list` lists builds.
nouns: >
  audit backup block book bookmark branch build call capture change charge check comment commit
  count crawl diff download draft email favorite favourite filter flag forecast format index label
  link load lock log merge message monitor open order pin place post preview pull query record
  refund release request research run scan schedule stage stash store tag test trace transfer
  transition trigger type watch
# Verbs that are things when another verb came first: `get_last_update` updates nothing.
objects: >
  archive checkout copy deploy edit export fork grant import install invite list patch push reply
  screenshot search set setup share sync update upgrade upload view
# Verbs that change something with one object and nothing with another: they give way to any read.
vague: >
  call capture compile convert execute export format generate handle load open perform pull request
  resolve run sort take transform use
# After a vague verb, these are the act: "Perform a search".
lookups: lookup screenshot search
# These read when they describe a tool ("Returns the total"), and not in a name (`return_parcel`).
narrating: give provide return tell
# Verbs that tell of a side effect when they open a later sentence: "Marks them as seen."
effects: clear create delete mark modify overwrite remove save send write
# Things that a name without a verb shows.
views: >
  analytics balance blame capabilities changelog context detail details diagnostics docs
  documentation exists health help hierarchy history info information insights log logs metadata
  metrics overview report results schema statistics stats status summary tree usage version
# Changing one of these concerns nobody else.
personal: >
  bookmark breakpoint draft favorite favourite notification reminder star unread viewport
# With one of these verbs, the change reaches others even if the thing is personal.
outward: dispatch email forward notify post publish push release send share submit trigger

# What descriptions say before their verb.
fillers: >
  a allow allows also an api automatically batch bulk can deprecated description directly
  efficiently enables fast for function helps it let lets mcp only permanently please purpose
  quickly recursively safely that the this to tool tools use used useful user users when will you
# The word before one of these is a verb, known or not.
articles: a all an every the
# After one of these, a verb is not what the tool does.
asides: can for how if that to which who
negations: cannot doesn don never no nor not without won

# Parameters that choose what a tool does.
selectors: action command method mode op operation subcommand verb
# A selector whose description has one of these narrows a read, as in a search of an audit log.
filters: check filter filtered filters
# Parameters that hold a program.
programs: cmd command commands cypher javascript js script shell sql
# Parameters that do so when a language is named.
code: code expression function
languages: applescript bash javascript js powershell python shell typescript
queries: queries query statement statements
query_languages: clickhouse cypher duckdb graphql mysql postgres postgresql sql sqlite
# A tool with one of these in its name studies or keeps a program, and does not run it.
handles: >
  add analyse analyze create docs documentation edit format help lint parse save set suggest update
  validate
# Parameters that name a file, and the words that make it one to write.
paths: dir directory file filename filepath folder path
outputs: dest destination out output save
