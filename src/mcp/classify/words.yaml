# The vocabulary of the tier rules: lower-case base forms, separated by white space.

# Verbs, by what they do. A verb is in one of these lists.
reads: >
  analyse analyze browse calculate compare compute count describe diff discover display echo
  enumerate estimate examine explain explore fetch find get glob grep inspect list locate look
  lookup ls peek ping preview read retrieve screenshot search show summarise summarize view whoami
# These mostly read, and give way to any sign of a change.
mostly_reads: >
  aggregate ask assert assess audit check classify decode derive detect determine diagnose download
  extract filter forecast geocode give identify interpret introspect lint measure monitor obtain
  parse poll predict probe provide query rank recall recognize recommend research return scan scrape
  see suggest tail tell trace translate validate verify wait
# Personal and reversible.
adjusts: >
  bookmark draft emulate favorite favourite focus hide highlight hover mute navigate resize scroll
  snooze star subscribe unhide unmute unstar unsubscribe unwatch watch zoom
# Add something or give input, and overwrite nothing.
adds: >
  add append assign attach book broadcast click clone comment create drag duplicate fill follow fork
  generate insert invite link log make notify open pin post press react record register replicate
  reply request respond resubmit scaffold schedule select send submit swipe tap touch type
writes: >
  abort accept ack acknowledge activate adjust allocate allow alter amend annotate apply approve
  archive associate authenticate authorise authorize backup ban bind block boot branch build buy
  cancel capture change charge checkin checkout close commit compile complete compress configure
  confirm connect consume continue convert copy cordon crawl deactivate decline demote deploy
  deposit detach disable disconnect dismiss dispatch drain edit email enable end enqueue enroll
  ensure escalate export finalize finish fix flag format forward grant halt handle import increment
  index ingest init initialise initialize initiate inject install interact join label launch leave
  load lock login logout manage mark merge message migrate mint mkdir modify mount move mutate order
  patch pause pay perform persist pick place play promote protect provision publish pull push put
  reassign rebase reboot rebuild reconnect redeem redeploy redo refresh refund regenerate reindex
  reinstall reject relaunch release reload remember rename renew reopen reorder repair replace
  replay reprioritize republish rerun reschedule resend reserve resolve restart restock restore
  resume resync retrigger retry revert revise rollback rotate save scale seed sell set setup share
  shutdown sign simulate sort spawn split stage start stash stop store suspend swap switch sync tag
  take test toggle transfer transform transition trigger turn unarchive unassign unban unblock
  uncheck unclaim uncordon undelete undo unflag unfollow unlike unlink unlock unmark unmount unpause
  unpin unprotect unpublish unresolve unschedule unset unshare unstage untag untrash update upgrade
  upload upsert use vote withdraw write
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
  archive broadcast checkin checkout complete copy deploy deposit edit export fix fork grant import
  install invite list mint patch push replay reply screenshot search seed set setup share sync
  update upgrade upload view
# Verbs that change something with one object and nothing with another: they give way to any read.
vague: >
  call capture compile convert execute export format generate handle load open perform pull request
  resolve run sort take transform use
# The objects with which such a verb only reads, as the last word of a name.
reading_objects:
  convert: color coordinates currency time timestamp timezone unit units
  generate: locator snippet types uuid
  resolve: address dns domain handle hostname id identifier ids name symbol url
  test: connection connectivity
# Reads that fetch what is there. The others work something out, and may keep the result.
getters: >
  browse count describe diff display enumerate fetch find get glob grep inspect list look lookup ls
  query read retrieve return screenshot search show view whoami
# Reads whose object may be a change: `preview_import`.
checks: check estimate preview validate verify
# A read with one of these in its name starts no job and issues no credential.
surveys: decode describe list result results search status validate verify
# Deletions that only empty a value in a tool that sets it: "Set or clear the due date".
unsetting: clear remove reset
# After a vague verb, these are the act: "Perform a search".
lookups: lookup screenshot search
# These read when they describe a tool ("Returns the total"), and not in a name (`return_parcel`).
narrating: give provide return tell
# Verbs that tell of a side effect when they open a later sentence: "Marks them as seen."
effects: clear create delete mark modify overwrite remove save send store update upload write
# Things that a name without a verb shows.
views: >
  analytics balance blame breakdown capabilities changelog comparison context dashboard detail
  details diagnostic diagnostics digest docs documentation exists health help hierarchy history info
  information insights inventory log logs metadata metrics overview performance progress report
  results schema state statistics stats status summary timeline totals tree trends usage version
# A name with one of these may be that of help on a write.
manuals: docs documentation examples guide help how instructions schema syntax usage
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
# What stands between "and" and a second verb.
adverbs: also automatically optionally permanently
# A description that opens with one of these names an answer: "Current status of the pump".
openers: >
  available current daily detailed historical how latest live monthly per recent top total weekly
  what whether which who
# The word before one of these is a verb, known or not.
articles: a all an every the
# After one of these, a verb is not what the tool does.
asides: can for how if that to which who
negations: cannot doesn don never no nor not without won

# Parameters that choose what a tool does.
selectors: action actions command method mode op operation operations steps subcommand verb
# A selector whose description has one of these narrows a read, as in a search of an audit log.
filters: check filter filtered filters
# The first word of a flag that turns a change on or off.
switches: apply autofix confirm create delete dry fix mark overwrite persist repair save
# Parameters that hold a program.
programs: cmd command commands cypher javascript js script shell sql
# Parameters that do so when a language is named.
code: code expression function
languages: applescript bash javascript js powershell python shell typescript
queries: queries query statement statements
query_languages: clickhouse cypher duckdb graphql mysql postgres postgresql sql sqlite
# A tool with one of these in its name studies or keeps a program, and does not run it.
handles: >
  add analyse analyze create decode describe docs documentation edit explain format help lint parse
  save set suggest update validate
# Parameters that name a file, and the words that make it one to write.
paths: dir directory file filename filepath folder path
outputs: dest destination out output save
# What shows that a download is kept: words of its description, and of its parameters.
disks: disk filesystem local locally
destinations: dest destination
