# Images are numbered in order, so a changed one can have the old one's marker.
- {tool: plane_update_issue, outside: true,
   args: {key: ENG-1, format: markdown, description: "![](https://example.com/a.png)\n\n![](https://example.com/b.png)\n\nEnd"}}
- {tool: plane_edit_description, args: {key: ENG-1, find: End, replace: End}, json: true}
- {tool: plane_edit_description, args: {key: ENG-1, find: "[image 1]\n\n[image 2]", replace: "[image 2]\n\n[image 1]"}}
- {tool: plane_edit_description, args: {key: ENG-1, find: "[image 2]", replace: "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)"}}
- {tool: plane_edit_description, args: {key: ENG-1, find: "[image 1]", replace: ""}}
# What looks like an image and is none gets a line.
- {tool: plane_edit_description, args: {key: ENG-1, append: "[image 7]"}}
- {tool: plane_edit_description, args: {key: ENG-1, append: "![](/tmp/Screen Shot (1).png)"}}
# An update names the image that went, and a line that is still there elsewhere.
- {tool: plane_update_issue, outside: true,
   args: {key: ENG-2, format: markdown, description: "![](https://example.com/a.png)\n\nTBD\n\n![](https://example.com/b.png)\n\nTBD"}}
- {tool: plane_update_issue, args: {key: ENG-2, description: "[image 2]\n\nTBD"}}
