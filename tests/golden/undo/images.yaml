# An image is deleted only along with the text that shows it.
- {tool: plane_edit_description, args: {key: ENG-1, append: &image "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)"}}
- {tool: plane_undo, args: {id: last, confirm: true}}
- {tool: plane_edit_description, args: {key: ENG-1, append: *image}}
- {tool: plane_edit_description, args: {key: ENG-1, append: See above.}, outside: true}
- {tool: plane_undo, args: {id: last, confirm: true}}
- {tool: plane_add_comment, args: {key: ENG-2, text: *image, format: markdown}}
- {tool: plane_edit_comment, args: {key: ENG-2, comment: last, text: "[image 1] and words"}, outside: true}
- {tool: plane_undo, args: {id: last}}
# Two of a kind are counted.
- {tool: plane_add_comment, args: {key: ENG-3, text: Two files., attach: ["data:,one", "data:,two"]}}
- {tool: plane_undo, args: {id: last}}
