# The shared inputs, and the variables that follow from an item.
inputs:
  project: {type: string, use: project}
  key: {type: string, use: issue, as: issue, branch: true}
  title: {type: string, maxLength: 255, unlisted: [maxLength]}
  names: {type: array, items: string}
  priority: {type: string, enum: [urgent, high, medium, low, none]}
  state_groups: {type: array, items: {enum: [backlog, unstarted, started, completed, cancelled]}}
  date: {type: string, format: date, unlisted: [format]}
  format: {type: string, enum: [text, markdown]}
  limit: {type: integer, minimum: 1, maximum: 200, unlisted: [minimum]}
  _keys: {type: array, items: key, minItems: 1, maxItems: 50, unlisted: [minItems]}
  _date_or_null: {like: date, nullable: true}
  _url: {type: string, pattern: '^https?://\S+$', unlisted: [pattern]}
  _offset: {type: integer, minimum: 0, unlisted: [minimum]}
  _some_names: {like: names, minItems: 1, unlisted: [minItems]}
  # A lookup gives null for `none`, and a kit may pass that on to a routine.
  _name_or_none: {type: string, null_is: none}
  _names_or_none: {like: names, null_is: []}
  _id: {type: string, format: uuid}
  _row: {type: object, fields: {id: _id}, additionalProperties: true}
  _row_limit: {type: integer, minimum: 1, maximum: 1000, unlisted: [minimum, maximum]}

context:
  project: issue.project
  workItem: issue.id
