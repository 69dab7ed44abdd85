# The demo workspace: the shape of Plane's tables, and the rows of an invented company.
# Dates are written for Wednesday 2027-01-06, 12:00 UTC.

# Every table has these fields, but for those that it `lacks`.
common:
  {id: null, created_at: null, updated_at: null, deleted_at: null, created_by: null,
   updated_by: null, project: null, workspace: null}

# Fields that hold ids, and the table that they point to. `""` holds the paid editions' rows.
references:
  {project: projects, issue: workItems, related_issue: workItems, duplicate_to: workItems,
   parent: self, state: states, default_state: states, labels: labels, cycle: cycles,
   module: modules, assignees: users, members: users, member: users, actor: users, lead: users,
   owned_by: users, created_by: users, updated_by: users, project_lead: users,
   default_assignee: users, type: "", type_id: "", estimate_point: estimatePoints}

# blank        the fields that Plane shows, with their defaults
# brief        the fields shown when a row is expanded inside another (default: all)
# order        the order of a list (default: newest first)
# sortable     the values of `order_by` that 1.4 and the paid editions follow
# read, write  the lowest role that may: 5 guest, 15 member, 20 admin, 0 even a non-member
# noun         names the row when an external id is repeated
# unique       fields that no two rows share, with the answer to a second
# step         the field that places a new row, and how far past the last one
tables:
  users:
    lacks: [created_at, updated_at, deleted_at, created_by, updated_by, project, workspace]
    blank: {first_name: "", last_name: "", email: "", avatar: "", avatar_url: null, display_name: ""}
    read: 15
  members:
    lacks: [created_at, updated_at, deleted_at, created_by, updated_by, workspace]
    blank: {member: null, role: 5}
    write: 20
    unique: [{field: member, status: 400, body: {error: The payload is not valid}}]
  invitations:
    lacks: [deleted_at, created_by, updated_by, project, workspace]
    blank: {email: "", role: 5, responded_at: null, accepted: false}
    read: 20
    write: 20
    unique: [{field: email, status: 400, body: {non_field_errors: [Email already invited]}}]
  stickies:
    lacks: [project]
    blank:
      {name: null, description: {}, description_html: <p></p>, description_stripped: null,
       description_binary: null, logo_props: {}, color: null, background_color: null,
       sort_order: 65535.0, owner: null}
    step: [sort_order, 10000]
  projects:
    lacks: [project]
    blank:
      {name: "", identifier: "", description: "", description_text: null, description_html: null,
       network: 2, emoji: null, icon_prop: null, logo_props: {}, cover_image: null,
       cover_image_url: null, cover_image_asset: null, module_view: false, cycle_view: false,
       issue_views_view: false, page_view: true, intake_view: false, is_deployed: false,
       is_time_tracking_enabled: false, is_issue_type_enabled: false,
       guest_view_all_features: false, archive_in: 0, close_in: 0, archived_at: null,
       timezone: UTC, external_source: null, external_id: null,
       default_assignee: null, project_lead: null, estimate: null, default_state: null}
    brief: [id, identifier, name, cover_image, icon_prop, emoji, description, cover_image_url]
    order: sort_order
    sortable: [created_at, updated_at, name, network, sort_order]
    write: 20
    unique:
      # Plane blames the name for a repeated identifier too.
      - {field: identifier, status: 409, body: {name: The project name is already taken}}
      - {field: name, status: 409, body: {name: The project name is already taken}}
  states:
    blank:
      {name: "", description: "", color: "", slug: "", sequence: 65535.0, group: backlog,
       is_triage: false, default: false, external_source: null, external_id: null}
    brief: [id, name, color, group]
    order: sequence
    read: 5
    write: 15
    noun: State
    step: [sequence, 15000]
    unique:
      - field: name
        status: 409
        body: {error: State with the same name already exists in the project, id: null}
  labels:
    blank:
      {name: "", description: "", color: "", sort_order: 65535.0, parent: null,
       external_source: null, external_id: null}
    write: 15
    noun: Label
    step: [sort_order, 10000]
    unique:
      - field: name
        status: 409
        body: {error: Label with the same name already exists in the project, id: null}
  workItems:
    blank:
      {name: "", sequence_id: 1, description_html: <p></p>, description_binary: null,
       priority: none, state: null, assignees: [], labels: [], parent: null, start_date: null,
       target_date: null, completed_at: null, archived_at: null, is_draft: false, point: null,
       estimate_point: null, type: null, type_id: null, sort_order: 65535.0,
       external_source: null, external_id: null}
    sortable:
      [created_at, updated_at, sequence_id, sort_order, start_date, target_date, completed_at,
       archived_at, priority, state__name, state__group]
    read: 5
    write: 15
    noun: Issue
    step: [sort_order, 10000]
  estimatePoints: {blank: {key: 1, value: "", description: "", estimate: null}}
  comments:
    blank:
      {comment_html: <p></p>, actor: null, issue: null, parent: null, description: null,
       attachments: [], access: INTERNAL, edited_at: null, external_source: null, external_id: null}
    read: 5
    write: 5
    noun: Work item comment
  links:
    blank: {title: null, url: "", metadata: {}, issue: null}
    read: 5
    write: 15
    unique: [{field: url, status: 400, body: {error: URL already exists for this Issue}}]
  relations:
    blank: {issue: null, related_issue: null, relation_type: null}
    read: 5
    write: 15
  activities:
    lacks: [created_by, updated_by]
    blank:
      {verb: updated, field: null, old_value: null, new_value: null, comment: "", attachments: [],
       old_identifier: null, new_identifier: null, epoch: null, issue: null, issue_comment: null,
       actor: null}
    order: created_at
    sortable: [created_at, updated_at]
    read: 5
  attachments:
    blank:
      {attributes: {}, asset: "", size: 0.0, entity_type: ISSUE_ATTACHMENT, entity_identifier: null,
       is_uploaded: true, is_deleted: false, is_archived: false, storage_metadata: {}, issue: null,
       comment: null, page: null, draft_issue: null, user: null, external_source: null,
       external_id: null}
    read: 5
    write: 5
    noun: Issue
  cycles:
    blank:
      {name: "", description: "", start_date: null, end_date: null, owned_by: null, timezone: UTC,
       view_props: {}, logo_props: {}, progress_snapshot: {}, sort_order: 65535.0, version: 1,
       archived_at: null, external_source: null, external_id: null}
    read: 5
    write: 15
    noun: Cycle
    step: [sort_order, -10000]
  cycleItems: {blank: {cycle: null, issue: null}, read: 5, write: 15}
  modules:
    blank:
      {name: "", description: "", description_text: null, description_html: null, start_date: null,
       target_date: null, status: planned, lead: null, members: [], view_props: {}, logo_props: {},
       sort_order: 65535.0, archived_at: null, external_source: null, external_id: null}
    read: 5
    write: 15
    noun: Module
    step: [sort_order, -10000]
    unique:
      - field: name
        status: 400
        body:
          id: null
          code: MODULE_NAME_ALREADY_EXISTS
          error: Module with this name already exists
          message: Module with this name already exists
  moduleItems: {blank: {module: null, issue: null}, read: 5, write: 15}
  intakes:
    blank:
      {issue: null, status: -2, snoozed_till: null, duplicate_to: null, source: IN_APP,
       source_email: null, extra: {}, external_source: null, external_id: null}
    read: 5
    write: 5

# What the sanitiser of descriptions keeps.
html:
  blocks: >-
    address blockquote center dd del div dl dt fieldset form h1 h2 h3 h4 h5 h6 hr ins li ol p pre
    table ul
  tags: >-
    a abbr acronym area article aside b bdi bdo blockquote br caption center cite code col colgroup
    data dd del details dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hgroup hr
    i image-component img input ins kbd label li map mark mention-component nav ol p pre q rp rt rtc
    ruby s samp small span strike strong sub summary sup table tbody td th thead time tr tt u ul var
    wbr
  attributes:
    "*": >-
      aria-hidden aria-label class data-background data-background-color data-block-type
      data-checked data-emoji-unicode data-emoji-url data-icon-color data-icon-name data-id
      data-logo-in-use data-name data-node-type data-text-color data-tight data-type id role start
      style title type xmlns
    a: href target
    code: language spellcheck
    image-component: alignment aspectratio height src status width
    img: alignment alt aspectratio height src width
    input: checked
    mention-component: entity_identifier entity_name
    pre: language
    td: background colspan colwidth rowspan textcolor
    th: background colspan colwidth rowspan
    tr: background textcolor
  schemes: http https mailto tel

# The states of every project.
workflow:
  Backlog: {group: backlog, color: "#60646C", sequence: 15000.0, default: true}
  Todo: {group: unstarted, color: "#60646C", sequence: 25000.0}
  In Progress: {group: started, color: "#F59E0B", sequence: 35000.0}
  In Review: {group: started, color: "#8B5CF6", sequence: 40000.0}
  Done: {group: completed, color: "#46A758", sequence: 45000.0}
  Cancelled: {group: cancelled, color: "#9AA4BC", sequence: 55000.0}
  Triage: {group: triage, color: "#4E5355", sequence: 65000.0}

# What generated projects are made of. In a sentence, `_` is the title's subject.
phrases:
  verbs: [Fix, Speed up, Rework, Test, Document, Simplify, Monitor, Translate]
  subjects:
    [the login form, the order history, the tax report, gift cards, the stock sync, refund emails,
     the address book, product search, shipping rates, the audit log, saved carts, the price import]
  settings: ["", "", on tablets, for resellers, at peak hours, after a restore, in the EU region]
  sentences:
    - Support has had several calls about _ since the last release.
    - The dashboards show that _ is slowest early in the morning, when the nightly jobs overlap.
    - We agreed to keep the present behaviour behind a flag until the rollout is complete.
    - A reseller sent steps that reproduce it on a fresh account, and they work on staging too.
    - This is done when _ has a test, a line in the changelog and an alert that someone owns.
    - Check with finance before changing anything that appears on an invoice.
  states: [Backlog, Backlog, Backlog, Todo, Todo, In Progress, In Review, Done, Done, Cancelled]
  priorities: [urgent, high, medium, low, none]
  people: [alex.chen, alex.rivera, jose, priya, samira]
  labels: [bug, feature, frontend, backend]

# Rows by table and name. The id is a hash of the name, and the name gives the owner: `ACME-130`
# and `ACME/bug` are in project ACME, and `ACME-130/trace` belongs to that work item. A field that
# holds ids is written with names, and `${name}` in a text is an id. A project's `team` gives its
# members and their roles; the `items` of a cycle or module are its work items.
rows:
  users:
    maya: {first_name: Maya, last_name: Okafor, display_name: maya, email: maya@example.com, role: 20}
    alex.chen: {first_name: Alex, last_name: Chen, display_name: alex.chen, email: alex.chen@example.com, role: 20}
    alex.rivera: {first_name: Alex, last_name: Rivera, display_name: alex.rivera, email: alex.rivera@example.com, role: 15}
    samuel: {first_name: Samuel, last_name: Berg, display_name: sam, email: samuel@example.com, role: 15}
    samira: {first_name: Samira, last_name: Haddad, display_name: sam, email: samira@example.com, role: 15}
    # The accents are stored decomposed.
    jose: {first_name: "Jose\u0301", last_name: "Nu\u0301n\u0303ez", display_name: jose, email: jose@example.com, role: 15}
    priya: {first_name: Priya, last_name: Nair, display_name: priya, email: priya@example.com, role: 15, utc_offset_minutes: 330}
    gita: {first_name: Gita, last_name: Rao, display_name: gita, email: gita@example.com, role: 5}
    noor: {first_name: Noor, last_name: Lind, display_name: noor, email: noor@example.com, role: 15}
    otto: {first_name: Otto, last_name: Vale, display_name: otto, email: otto@example.com, role: 15, deactivated: true}

  projects:
    ACME:
      {name: Acme Shop, description: The web shop and its checkout, created_at: 2026-03-02T09:00:00Z,
       project_lead: alex.chen, cycle_view: true, module_view: true, intake_view: true,
       team: {maya: 20, alex.chen: 20, alex.rivera: 15, samira: 15, jose: 15, priya: 15}}
    ENG:
      {name: Engineering, description: Services and infrastructure, created_at: 2026-03-09T09:00:00Z,
       project_lead: alex.chen, cycle_view: true, module_view: true,
       team: {maya: 20, alex.chen: 20, samuel: 15, samira: 15, jose: 15, gita: 5, otto: 15}}
    3D:
      {name: 3D Viewer, description: Product previews, created_at: 2026-08-17T09:00:00Z,
       default_assignee: jose, intake_view: true, team: {maya: 15, jose: 20, priya: 15}}
    OLD:
      {name: Legacy Portal, created_at: 2026-01-12T09:00:00Z, archived_at: 2026-11-30T16:00:00Z,
       team: {maya: 20, otto: 15}}
    PUB: {name: Public Roadmap, created_at: 2026-09-01T09:00:00Z, team: {noor: 20}}

  labels:
    ACME/bug: {color: "#DC3E3E"}
    ACME/feature: {color: "#3F76FF"}
    ACME/frontend: {color: "#12A594"}
    ACME/backend: {color: "#8B5CF6"}
    ACME/needs design: {color: "#F59E0B", description: Waiting for a mock-up}
    ENG/bug: {color: "#DC3E3E"}
    ENG/Bug: {color: "#E5484D"}
    ENG/a, b: {color: "#60646C"}
    ENG/none: {color: "#9AA4BC"}
    ENG/緊急対応: {color: "#D6409F"}
    "ENG/cafe\u0301": {color: "#AD7F58"}
    ENG/infra: {color: "#12A594"}
    3D/rendering: {color: "#8B5CF6"}

  workItems:
    ACME-110:
      {name: Retire the old basket page, state: Done, priority: low, assignees: [maya],
       created_by: maya, created_at: 2026-09-14T10:00:00Z, updated_at: 2026-11-20T09:00:00Z,
       completed_at: 2026-10-16T15:00:00Z, archived_at: 2026-11-20}
    ACME-111:
      {name: Show delivery estimates on the product page, state: Done, priority: medium,
       assignees: [samira], labels: [feature, frontend], created_by: alex.chen,
       created_at: 2026-10-05T08:40:00Z, updated_at: 2026-12-18T14:10:00Z,
       completed_at: 2026-12-18T14:10:00Z}
    ACME-112:
      {name: Send receipts in the customer's language, state: Done, priority: high,
       assignees: [maya], labels: [feature, backend], created_by: priya,
       created_at: 2026-10-12T11:05:00Z, updated_at: 2026-12-22T16:45:00Z,
       completed_at: 2026-12-22T16:45:00Z}
    ACME-113:
      {name: Try a one-page checkout, state: Cancelled, priority: low, labels: [needs design],
       description_html: <p>The experiment showed no gain over three steps.</p>,
       created_by: alex.chen, created_at: 2026-10-19T13:30:00Z, updated_at: 2026-12-15T10:20:00Z}
    ACME-114:
      {name: Wish lists can be shared by link, state: Backlog, priority: low, labels: [feature],
       created_by: samira, created_at: 2026-10-26T09:15:00Z, updated_at: 2026-11-02T09:00:00Z}
    ACME-115:
      {name: Search ignores plural forms, state: Todo, priority: medium, assignees: [priya],
       labels: [bug, backend], target_date: 2026-12-23,
       description_html: <p>Searching for <em>lamps</em> does not find a product called Desk lamp.</p>,
       created_by: jose, created_at: 2026-11-02T15:20:00Z, updated_at: 2026-12-14T08:30:00Z}
    ACME-116:
      {name: Add a dark theme, state: Backlog, assignees: [maya], labels: [frontend, needs design],
       created_by: maya, created_at: 2026-11-09T10:10:00Z, updated_at: 2026-11-09T10:10:00Z}
    ACME-117:
      {name: Login link expires too soon, state: Done, priority: high, assignees: [alex.rivera],
       labels: [bug], description_html: <p>Ten minutes is not enough when mail is slow.</p>,
       created_by: priya, created_at: 2026-11-16T12:00:00Z, updated_at: 2027-01-04T11:25:00Z,
       completed_at: 2027-01-04T11:25:00Z}
    ACME-118:
      {name: Offer passkeys at sign-in, state: In Progress, priority: medium,
       assignees: [alex.rivera], labels: [feature], start_date: 2026-12-28, target_date: 2027-01-22,
       description_html: <p>Keep the login link as the way back in when a device is lost.</p>,
       created_by: alex.chen, created_at: 2026-11-18T09:45:00Z, updated_at: 2027-01-05T09:40:00Z}
    ACME-119:
      {name: Product photos load slowly on phones, state: Todo, priority: high, labels: [frontend],
       created_by: samira, created_at: 2026-11-23T14:00:00Z, updated_at: 2026-12-21T13:15:00Z}
    ACME-120:
      {name: Make coupons reliable, state: In Progress, priority: high, assignees: [alex.chen],
       start_date: 2026-12-14, target_date: 2027-01-29,
       description_html: <p>Everything that has to work before the spring sale.</p>,
       created_by: alex.chen, created_at: 2026-11-25T08:00:00Z, updated_at: 2026-12-29T10:05:00Z}
    ACME-121:
      {name: Coupon codes are case-sensitive, state: Done, priority: medium, assignees: [maya],
       labels: [bug], parent: ACME-120, created_by: jose, created_at: 2026-11-27T16:30:00Z,
       updated_at: 2027-01-05T15:30:00Z, completed_at: 2027-01-05T15:30:00Z}
    ACME-122:
      {name: Export orders as CSV, state: Todo, priority: medium, assignees: [maya],
       labels: [feature, backend], target_date: 2027-01-15,
       description_html: "<p>Finance needs one row for each order line, with tax in its own column.</p>",
       created_by: priya, created_at: 2026-12-01T10:25:00Z, updated_at: 2026-12-30T09:10:00Z}
    ACME-123:
      {name: Card payments time out at peak hours, state: In Progress, priority: urgent,
       assignees: [jose], labels: [bug, backend], target_date: 2027-01-04,
       description_html: <p>About 2% of payments wait longer than 30 seconds after 18:00.</p>,
       created_by: alex.chen, created_at: 2026-12-03T18:50:00Z, updated_at: 2027-01-06T08:20:00Z}
    ACME-124:
      {name: Address form rejects long street names, state: In Review, priority: high,
       assignees: [maya], labels: [bug, frontend], target_date: 2027-01-05, created_by: samira,
       created_at: 2026-12-07T11:40:00Z, updated_at: 2027-01-05T17:05:00Z}
    ACME-125:
      {name: Remember the last delivery address, state: Todo, priority: low, assignees: [samira],
       labels: [feature], target_date: 2027-01-08, created_by: maya,
       created_at: 2026-12-08T09:30:00Z, updated_at: 2026-12-28T09:35:00Z}
    ACME-126:
      {name: Refund part of an order, state: Backlog, priority: high, labels: [feature, needs design],
       created_by: priya, created_at: 2026-12-10T13:10:00Z, updated_at: 2026-12-17T12:00:00Z}
    ACME-127:
      {name: Discount is larger than the basket, state: Cancelled, priority: medium, labels: [bug],
       created_by: priya, created_at: 2026-12-14T07:55:00Z, updated_at: 2026-12-29T14:00:00Z}
    ACME-128:
      {name: Round prices in one place, state: In Review, priority: high, assignees: [priya],
       labels: [backend], target_date: 2027-01-07, created_by: alex.rivera,
       created_at: 2026-12-15T15:00:00Z, updated_at: 2027-01-04T16:10:00Z}
    ACME-129:
      {name: Launch the spring sale, state: Todo, priority: urgent, assignees: [alex.chen],
       start_date: 2027-01-11, target_date: 2027-02-01, created_by: alex.chen,
       created_at: 2026-12-17T10:00:00Z, updated_at: 2026-12-31T11:00:00Z}
    ACME-130:
      name: Checkout total is negative after applying a coupon
      state: In Progress
      priority: high
      assignees: [maya, alex.rivera]
      labels: [bug, backend]
      parent: ACME-120
      start_date: 2026-12-29
      target_date: 2027-01-08
      created_by: samira
      created_at: 2026-12-21T08:30:00Z
      updated_at: 2027-01-06T09:15:00Z
      description_html: "\
        <h2 class=\"editor-heading-block\" data-id=\"b1\">What happens</h2>\
        <p class=\"editor-paragraph-block\" data-id=\"b2\">With a fixed-amount voucher the total drops
        <strong>below zero</strong>. <mention-component id=\"m1\" entity_identifier=\"${alex.chen}\"
        entity_name=\"user_mention\"></mention-component> traced it to
        <code spellcheck=\"false\">cart.total()</code>; see <a target=\"_blank\"
        rel=\"noopener noreferrer nofollow\" href=\"https://example.com/runbook\">the runbook</a>.</p>\
        <image-component data-id=\"b3\" src=\"${ACME-130/checkout}\" width=\"160px\" height=\"88px\"
        aspectratio=\"1.82\" alignment=\"left\" status=\"uploaded\"></image-component>\
        <h2 class=\"editor-heading-block\" data-id=\"b4\">Steps</h2>\
        <ol class=\"list-decimal pl-7\" data-id=\"b5\" data-tight=\"true\">\
        <li class=\"not-prose\"><p class=\"editor-paragraph-block\">Put one pair of socks in the cart</p></li>\
        <li class=\"not-prose\"><p class=\"editor-paragraph-block\">Enter the code WINTER20</p></li></ol>\
        <table data-id=\"b6\"><tbody>\
        <tr><th colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">Cart</p></th>\
        <th colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">Total</p></th></tr>\
        <tr><td colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">€45.00</p></td>\
        <td colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">€25.00</p></td></tr>\
        <tr><td colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">€8.50</p></td>\
        <td colspan=\"1\" rowspan=\"1\" colwidth=\"150\"><p class=\"editor-paragraph-block\">€-11.50</p></td></tr>\
        </tbody></table>\
        <div data-id=\"b7\" data-emoji-unicode=\"128161\" data-logo-in-use=\"emoji\"
        data-block-type=\"callout-component\"><p class=\"editor-paragraph-block\">Only happens with a
        saved card.</p></div>\
        <pre data-id=\"b8\"><code class=\"language-rust\">if total &lt; 0 &amp;&amp; !refund {\n\
        \    return Err(Error::Negative);\n}</code></pre>\
        <ul class=\"not-prose pl-2 space-y-2\" data-id=\"b9\" data-type=\"taskList\">\
        <li class=\"relative\" data-checked=\"true\" data-type=\"taskItem\"><label>\
        <input type=\"checkbox\" checked=\"checked\"><span></span></label><div>\
        <p class=\"editor-paragraph-block\">Reproduce on staging</p></div></li>\
        <li class=\"relative\" data-checked=\"false\" data-type=\"taskItem\"><label>\
        <input type=\"checkbox\"><span></span></label><div>\
        <p class=\"editor-paragraph-block\">Write a regression test</p></div></li></ul>\
        <image-component data-id=\"b10\" src=\"${ACME-130/totals}\" width=\"120px\" height=\"80px\"
        aspectratio=\"1.5\" alignment=\"left\" status=\"uploaded\"></image-component>\
        <img src=\"https://images.example.com/diagram.png\" alt=\"flow diagram\">\
        <p class=\"editor-paragraph-block\" data-id=\"b11\"></p>"
    ACME-131:
      {name: Cap a discount at the cart's value, state: In Review, priority: high,
       assignees: [alex.rivera], labels: [backend], parent: ACME-130, created_by: maya,
       created_at: 2026-12-29T10:20:00Z, updated_at: 2027-01-05T13:50:00Z}
    ACME-132:
      {name: Find the orders that were charged wrongly, state: Done, priority: urgent,
       assignees: [priya], parent: ACME-130, created_by: maya, created_at: 2026-12-29T10:22:00Z,
       updated_at: 2027-01-06T07:45:00Z, completed_at: 2027-01-06T07:45:00Z}
    ACME-133:
      {name: Write to the affected customers, state: Todo, priority: medium, parent: ACME-130,
       created_by: maya, created_at: 2026-12-29T10:24:00Z, updated_at: 2026-12-29T10:24:00Z}
    ACME-134:
      {name: Gift wrapping, state: Backlog, is_draft: true, assignees: [maya], created_by: maya,
       created_at: 2026-12-30T16:00:00Z}
    ACME-135:
      {name: Let me pay by bank transfer, state: Triage, priority: medium, created_by: priya,
       description_html: <p>Asked for by two business customers this week.</p>,
       created_at: 2027-01-04T09:05:00Z}
    ACME-136:
      {name: The size chart is hard to read, state: Triage, created_by: samira,
       created_at: 2027-01-05T12:35:00Z}
    ACME-137:
      {name: Sell lottery tickets, state: Triage, created_by: jose, created_at: 2027-01-05T14:00:00Z}

    ENG-1:
      {name: Rotate the signing keys, state: Done, priority: high, assignees: [samuel],
       labels: [infra], created_by: alex.chen, created_at: 2026-10-06T09:00:00Z,
       updated_at: 2027-01-05T10:00:00Z, completed_at: 2027-01-05T10:00:00Z}
    ENG-2:
      {name: Login service leaks connections, state: In Progress, priority: urgent,
       assignees: [maya, samuel], labels: [bug, 緊急対応], target_date: 2027-01-05,
       description_html: <p>The pool is empty after about six hours.</p>,
       created_by: samuel, created_at: 2026-10-20T14:30:00Z, updated_at: 2027-01-06T10:30:00Z}
    ENG-3:
      {name: Upgrade the database, state: In Progress, priority: high, assignees: [otto, jose],
       labels: [infra],
       description_html: <p>Plan for five minutes in which <strong>login</strong> is unavailable.</p>,
       created_by: otto, created_at: 2026-11-03T08:15:00Z, updated_at: 2026-12-16T11:00:00Z}
    ENG-4:
      {name: Flaky test, state: Todo, priority: low, assignees: [samira], labels: [Bug],
       description_html: <p>The invoice test fails around midnight.</p>,
       created_by: samira, created_at: 2026-11-17T10:45:00Z, updated_at: 2026-12-09T15:20:00Z}
    ENG-5:
      {name: Flaky test, state: Backlog, labels: [none],
       description_html: <p>The upload test depends on the order of files.</p>,
       created_by: jose, created_at: 2026-11-24T16:05:00Z, updated_at: 2026-11-24T16:05:00Z}
    ENG-6:
      {name: Compare the two queue designs, state: Todo, priority: medium,
       assignees: [samuel, samira], labels: ["a, b"], created_by: alex.chen,
       created_at: 2026-12-02T13:00:00Z, updated_at: 2026-12-23T09:50:00Z}
    ENG-7:
      {name: Pricing service returns amounts as floats, state: In Review, priority: high,
       assignees: [maya], labels: [bug], target_date: 2027-01-12,
       description_html: <p>Return whole cents instead.</p>, created_by: maya,
       created_at: 2026-12-09T09:20:00Z, updated_at: 2027-01-04T14:40:00Z}
    ENG-8:
      {name: 請求書の文字化けを直す, state: Todo, priority: medium, assignees: [jose],
       labels: [緊急対応, "cafe\u0301"], description_html: <p>PDF のフォントが埋め込まれていません。</p>,
       created_by: gita, created_at: 2026-12-15T02:10:00Z, updated_at: 2026-12-28T03:00:00Z}
    ENG-9:
      {name: "Template shows {{ 7*7 }} and <b>tags</b> | unescaped", state: Backlog, priority: low,
       description_html: "<p><a href=\"https://example.com/login\">This page</a> prints Vec&lt;T&gt;.</p>",
       created_by: samuel, created_at: 2026-12-22T11:30:00Z, updated_at: 2026-12-22T11:30:00Z}
    ENG-10:
      {name: Hand over the backup runbook, state: Todo, priority: medium, assignees: [otto],
       created_by: otto, created_at: 2026-12-23T15:00:00Z, updated_at: 2026-12-23T15:00:00Z}

    3D-1:
      {name: Shadows flicker when the model turns, state: In Progress, priority: medium,
       assignees: [jose], labels: [rendering], created_by: priya, created_at: 2026-11-10T09:00:00Z,
       updated_at: 2026-12-30T12:30:00Z}
    3D-2:
      {name: Load models in the background, state: Todo, priority: low, assignees: [maya],
       created_by: jose, created_at: 2026-12-04T14:20:00Z, updated_at: 2026-12-11T10:15:00Z}
    3D-3:
      {name: Show furniture in my own room, state: Triage, created_by: priya,
       created_at: 2027-01-04T06:40:00Z}

    OLD-1:
      {name: Switch off the portal, state: Todo, assignees: [maya], created_by: otto,
       created_at: 2026-06-01T09:00:00Z}
    PUB-1:
      {name: Publish the plan for next year, state: Todo, assignees: [noor], created_by: noor,
       created_at: 2026-12-01T09:00:00Z}

  intakes:
    ACME-135/request: {created_by: priya, created_at: 2027-01-04T09:05:00Z}
    ACME-136/request: {created_by: samira, created_at: 2027-01-05T12:35:00Z}
    ACME-137/request: {created_by: jose, created_at: 2027-01-05T14:00:00Z, status: -1}
    3D-3/request: {created_by: priya, created_at: 2027-01-04T06:40:00Z}

  cycles:
    ACME/Sprint 11:
      {start_date: 2026-12-14T00:00:01Z, end_date: 2026-12-27T23:59:00Z, owned_by: alex.chen,
       created_at: 2026-12-07T09:00:00Z, items: [ACME-111, ACME-112, ACME-113, ACME-115]}
    ACME/Sprint 12:
      {start_date: 2026-12-28T00:00:01Z, end_date: 2027-01-10T23:59:00Z, owned_by: alex.chen,
       created_at: 2026-12-21T09:00:00Z,
       items: [ACME-117, ACME-121, ACME-123, ACME-124, ACME-125, ACME-128, ACME-130, ACME-131, ACME-132]}
    ACME/Sprint 13:
      {start_date: 2027-01-11T00:00:01Z, end_date: 2027-01-24T23:59:00Z, owned_by: maya,
       created_at: 2027-01-04T09:00:00Z, items: [ACME-118, ACME-122, ACME-129]}
    ACME/Someday: {owned_by: maya, created_at: 2027-01-04T09:05:00Z}
    ENG/January:
      {start_date: 2027-01-01T00:00:01Z, end_date: 2027-01-31T23:59:00Z, owned_by: alex.chen,
       created_at: 2026-12-22T09:00:00Z, items: [ENG-1, ENG-2, ENG-7]}

  modules:
    ACME/Checkout:
      {status: in-progress, lead: maya, start_date: 2026-12-01, target_date: 2027-01-29,
       created_by: maya, created_at: 2026-11-25T09:00:00Z,
       items: [ACME-120, ACME-121, ACME-123, ACME-124, ACME-127, ACME-130, ACME-131, ACME-132]}
    ACME/Accounts:
      {status: planned, lead: alex.rivera, created_by: alex.chen, created_at: 2026-11-26T09:00:00Z,
       items: [ACME-117, ACME-118, ACME-124, ACME-125]}
    ENG/Reliability:
      {status: in-progress, created_by: alex.chen, created_at: 2026-11-03T09:00:00Z,
       items: [ENG-2, ENG-3]}

  comments:
    ACME-130/comment 1:
      {actor: alex.chen, created_by: alex.chen, created_at: 2026-12-21T10:02:00Z,
       comment_html: <p class="editor-paragraph-block">I can reproduce this on staging.</p>}
    ACME-130/comment 2:
      actor: alex.rivera
      created_by: alex.rivera
      created_at: 2026-12-29T14:18:00Z
      comment_html: "\
        <p class=\"editor-paragraph-block\">Nothing limits the discount:</p>\
        <pre><code class=\"language-rust\">let total = subtotal - coupon.amount;</code></pre>"
    ACME-130/comment 3:
      actor: samira
      created_by: samira
      created_at: 2027-01-04T09:47:00Z
      comment_html: "\
        <p class=\"editor-paragraph-block\"><mention-component id=\"m2\" entity_identifier=\"${maya}\"
        entity_name=\"user_mention\"></mention-component> this is how it looks on a phone:</p>\
        <image-component src=\"${ACME-130/phone}\" width=\"64px\" height=\"112px\"
        aspectratio=\"0.57\" alignment=\"left\" status=\"uploaded\"></image-component>"
    ACME-130/comment 4:
      {actor: maya, created_by: maya, created_at: 2027-01-06T09:15:00Z,
       comment_html: <p class="editor-paragraph-block">Thanks. The fix is in review.</p>}
    ENG-3/comment 1:
      {actor: otto, created_by: otto, created_at: 2026-11-04T08:00:00Z,
       comment_html: <p class="editor-paragraph-block">The replica has to go first.</p>}

  attachments:
    ACME-130/checkout:
      entity_type: ISSUE_DESCRIPTION
      asset: ${acme}/checkout.png
      attributes: {name: checkout.png, type: image/png, size: 143}
      size: 143.0
      base64: |
        iVBORw0KGgoAAAANSUhEUgAAAKAAAABYAgMAAAAPYBTKAAAADFBMVEX///8/dv/Q1NrcPj7SmImgAAAAPklEQVR42mMI
        JRIwjCoc8gpHwYgCq7AAVKnhqHAU0Cb1YEoNR4WjYCiVZjgjdRQMAvAfDkYVDi6Fo2AU4AcA7H/g2HPhJGoAAAAASUVO
        RK5CYII=
    ACME-130/totals:
      entity_type: ISSUE_DESCRIPTION
      asset: ${acme}/totals.png
      attributes: {name: totals.png, type: image/png, size: 134}
      size: 134.0
      base64: |
        iVBORw0KGgoAAAANSUhEUgAAAHgAAABQAgMAAACv9VkaAAAADFBMVEX///8/dv/Q1NrcPj7SmImgAAAANUlEQVR42mNg
        GAUjDoQCwaj0QEjjVDQqTWNpLIqGqfQqnABn4vwPBHjS7qj0qDTVpEcBJQAABeqwpWq+WgYAAAAASUVORK5CYII=
    ACME-130/phone:
      entity_type: COMMENT_DESCRIPTION
      asset: ${acme}/phone.png
      attributes: {name: phone.png, type: image/png, size: 127}
      size: 127.0
      base64: |
        iVBORw0KGgoAAAANSUhEUgAAAEAAAABwAgMAAADTfZ7gAAAADFBMVEX///8/dv/Q1NrcPj7SmImgAAAALklEQVR42mMI
        RQMMQ1hgeIFVSIB2AoPOtzQVGAWo4D8SGBWgjsDwLIUGv8CQAAD5t7esQLCbAQAAAABJRU5ErkJggg==
    ACME-130/trace:
      created_by: alex.chen
      created_at: 2026-12-21T10:05:00Z
      asset: ${acme}/checkout.log
      attributes: {name: checkout.log, type: text/plain, size: 73}
      size: 73.0
      text: |
        INFO cart subtotal=850
        INFO coupon WINTER20 amount=2000
        WARN total=-1150

  links:
    ACME-130/pull request:
      {title: Pull request, url: "https://example.com/acme/shop/pull/42", created_by: alex.rivera,
       created_at: 2027-01-05T13:45:00Z}

  relations:
    ACME-130/blocked: {relation_type: blocked_by, related_issue: ACME-128}
    ACME-129/blocked: {relation_type: blocked_by, related_issue: ACME-130}
    ACME-127/duplicate: {relation_type: duplicate, related_issue: ACME-130}
    ACME-130/related: {relation_type: relates_to, related_issue: ENG-7}
    ACME-111/related: {relation_type: relates_to, related_issue: ACME-110}

  activities:
    ACME-130/activity 1:
      {verb: created, comment: created the issue, actor: samira, created_at: 2026-12-21T08:30:00Z}
    ACME-130/activity 2:
      {field: priority, old_value: medium, new_value: high, comment: updated the priority to,
       actor: alex.chen, created_at: 2026-12-21T10:04:00Z}
    ACME-130/activity 3:
      {verb: created, field: cycles, old_value: "", new_value: Sprint 12,
       new_identifier: "${ACME/Sprint 12}", comment: added cycle Sprint 12, actor: alex.chen,
       created_at: 2026-12-28T09:30:00Z}
    ACME-130/activity 4:
      {field: assignees, old_value: "", new_value: alex.rivera, new_identifier: "${alex.rivera}",
       comment: "added assignee ", actor: maya, created_at: 2026-12-29T10:10:00Z}
    ACME-130/activity 5:
      {field: state, old_value: Todo, new_value: In Progress, old_identifier: "${ACME/Todo}",
       new_identifier: "${ACME/In Progress}", comment: updated the state to, actor: maya,
       created_at: 2026-12-29T10:12:00Z}
